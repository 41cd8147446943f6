package dev.docket.internal.projection.query;

import dev.docket.api.Request;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.source.ProgramSource;
import dev.docket.testing.projection.TestNode;
import java.util.concurrent.CompletableFuture;

/** A whole runtime, as the contracts for read models and queries see it. */
record RuntimeNode(DocketAssembly runtime) implements TestNode {
  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    return runtime.submit(request);
  }

  @Override
  public void deploy(String yaml) {
    runtime.deployFile(ProgramSource.ofText("depot.yaml", yaml));
  }

  @Override
  public ReadStore store() {
    return runtime.engine().store();
  }

  @Override
  public Rebuilder rebuilder() {
    return runtime.engine().rebuilder();
  }

  @Override
  public AsyncReadModelRunner asyncModels() {
    return runtime.asyncModels();
  }

  @Override
  public QueryService queries() {
    return runtime.queries();
  }

  @Override
  public void close() {
    runtime.close();
  }
}
