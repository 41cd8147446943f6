package dev.docket.internal.assembly;

import dev.docket.api.Docket;
import dev.docket.api.Query;
import dev.docket.api.Request;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.Router;
import dev.docket.internal.support.Threads;
import dev.docket.internal.tenancy.TenantNotHeld;
import dev.docket.internal.tenancy.TenantScope;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Sends each request to the log of its actor's tenant, unless it belongs to no tenant. If that log
 * does not hold the tenant, as during a move, it asks the directory again and repeats the request.
 */
public final class TenantRouter implements Docket, AutoCloseable {

  private static final Duration PAUSE = Duration.ofMillis(50);

  /** About ten seconds. The first repeat has no pause. */
  private static final int MAX_ATTEMPTS = 200;

  private static final int RETRY_THREADS = 4;

  private final Logs logs;
  private final TenantDirectory directory;
  private final Router spanning;
  private final ScheduledExecutorService retries =
      Executors.newScheduledThreadPool(RETRY_THREADS, Threads.named("docket-router"));

  TenantRouter(Logs logs, TenantDirectory directory, Router spanning) {
    this.logs = logs;
    this.directory = directory;
    this.spanning = spanning;
  }

  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    Actor actor = request.actor();
    return actor == null || actor.claimsSystem() || spanning.handles(request)
        ? spanning.submit(request)
        : route(request, log -> log.submit(request), 0);
  }

  /** As {@link #submit}, for Docket's own work, which may act as the system. */
  <R> CompletableFuture<R> submitTrusted(Request<R> request) {
    return route(request, log -> log.trusted().submit(request), 0);
  }

  /** Runs work on the tenant's log, on the calling thread. It may run again on another log. */
  public <T> T call(String tenant, Function<LogAssembly, T> work) {
    return call(tenant, work, 0);
  }

  /** The log that holds the tenant now. */
  public LogAssembly holding(String tenant) {
    return call(tenant, log -> log.engine().store().read(snapshot -> log));
  }

  private <T> T call(String tenant, Function<LogAssembly, T> work, int failed) {
    for (int attempt = failed; ; attempt++) {
      LockSupport.parkNanos(pauseNanos(attempt));
      try {
        return attempt(tenant, work, attempt);
      } catch (RuntimeException failure) {
        if (!mayRepeat(failure, attempt)) {
          throw failure;
        }
      }
    }
  }

  private <R> CompletableFuture<R> route(
      Request<R> request, Function<LogAssembly, CompletableFuture<R>> send, int attempt) {
    String tenant = request.actor().tenant();
    return refusing(() -> attempt(tenant, send, attempt))
        .exceptionallyCompose(
            failure -> {
              if (!mayRepeat(failure, attempt)) {
                return CompletableFuture.failedFuture(failure);
              }
              if (request instanceof Query) { // A query stays on its caller's thread.
                return refusing(
                    () ->
                        CompletableFuture.completedFuture(
                            call(tenant, send.andThen(Faults::await), attempt + 1)));
              }
              var due = new CompletableFuture<Boolean>();
              CompletableFuture<R> answer =
                  due.thenCompose(now -> route(request, send, attempt + 1));
              var unused =
                  retries.schedule(
                      () -> due.complete(true), pauseNanos(attempt + 1), TimeUnit.NANOSECONDS);
              return answer;
            });
  }

  private <T> T attempt(String tenant, Function<LogAssembly, T> work, int attempt) {
    LogAssembly log =
        logs.reach(attempt == 0 ? directory.logOf(tenant) : directory.refresh(tenant));
    return TenantScope.during(tenant, () -> work.apply(log));
  }

  private boolean mayRepeat(Throwable failure, int attempt) {
    return TenantNotHeld.is(failure) && attempt < MAX_ATTEMPTS && !retries.isShutdown();
  }

  private static long pauseNanos(int attempt) {
    return attempt <= 1 ? 0 : PAUSE.toNanos();
  }

  private static <R> CompletableFuture<R> refusing(Supplier<CompletableFuture<R>> work) {
    try {
      return work.get();
    } catch (RuntimeException failure) {
      return CompletableFuture.failedFuture(new RefusedException(Faults.problem(failure)));
    }
  }

  /** Each repeat that is due still runs, so that its caller gets an answer. */
  @Override
  public void close() {
    retries.shutdown();
  }
}
