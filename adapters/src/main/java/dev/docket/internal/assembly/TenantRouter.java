package dev.docket.internal.assembly;

import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.identity.Actor;
import dev.docket.internal.support.Router;
import java.util.concurrent.CompletableFuture;

/** Sends each request to the log of its actor's tenant, unless it belongs to no tenant. */
final class TenantRouter implements Docket {

  private final Logs logs;
  private final TenantDirectory directory;
  private final Router spanning;

  TenantRouter(Logs logs, TenantDirectory directory, Router spanning) {
    this.logs = logs;
    this.directory = directory;
    this.spanning = spanning;
  }

  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    Actor actor = request.actor();
    return actor == null || spanning.handles(request)
        ? spanning.submit(request)
        : logOf(actor).submit(request);
  }

  /** The facade for Docket's own work, which may act as the system. */
  Docket trusted() {
    return this::submitTrusted;
  }

  private <R> CompletableFuture<R> submitTrusted(Request<R> request) {
    return logOf(request.actor()).trusted().submit(request);
  }

  private LogAssembly logOf(Actor actor) {
    return logs.isSingle() ? logs.main() : logs.get(directory.logOf(actor.tenant()));
  }
}
