package dev.docket.testing.projection;

import dev.docket.api.Docket;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.internal.projection.query.QueryService;

/**
 * What the contracts for read models and queries need of a node: an {@link InMemoryNode}, or a
 * whole runtime on another database.
 */
public interface TestNode extends Docket, AutoCloseable {
  void deploy(String yaml);

  ReadStore store();

  Rebuilder rebuilder();

  AsyncReadModelRunner asyncModels();

  QueryService queries();

  default Program program() {
    return store().read(ReadSnapshot::program);
  }

  @Override
  void close();
}
