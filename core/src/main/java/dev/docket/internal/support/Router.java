package dev.docket.internal.support;

import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Routes each request to its handler. Every transport passes through here, so this is where a
 * request without an actor is refused and a fault becomes a safe problem.
 */
public final class Router implements Docket {
  private final Map<Class<?>, Function<Request<?>, CompletableFuture<?>>> handlers =
      new ConcurrentHashMap<>();
  private volatile Docket next = this::handle;

  public <R, Q extends Request<R>> void on(Class<Q> type, Function<Q, R> handler) {
    onAsync(type, request -> CompletableFuture.completedFuture(handler.apply(request)));
  }

  public <R, Q extends Request<R>> void onAsync(
      Class<Q> type, Function<Q, CompletableFuture<R>> handler) {
    if (handlers.putIfAbsent(type, request -> handler.apply(type.cast(request))) != null) {
      throw new IllegalStateException(type.getName() + " has a handler already");
    }
  }

  public boolean handles(Request<?> request) {
    return handlers.containsKey(request.getClass());
  }

  /** Every public command and query. */
  public Set<Class<?>> requestTypes() {
    return Set.copyOf(handlers.keySet());
  }

  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    Actor actor = request.actor();
    if (actor == null) {
      return CompletableFuture.failedFuture(
          ErrorCode.UNAUTHENTICATED.refusal("The message carries no actor."));
    }
    if (actor.claimsSystem()) {
      return CompletableFuture.failedFuture(
          ErrorCode.UNAUTHENTICATED.refusal("No caller may act as " + Roles.SYSTEM + "."));
    }
    return route(request);
  }

  /** The facade for Docket's own work, such as an effect's return, which may act as the system. */
  public Docket trusted() {
    return this::route;
  }

  /** As {@link #trusted}, but always with this router's own handlers. */
  public Docket local() {
    return this::handle;
  }

  /** Gives every later request to another facade, which may hand it on to {@link #local}. */
  public void routeThrough(Docket forwarder) {
    next = forwarder;
  }

  /** Runs a handler, and turns whatever it fails with into a refusal that is safe to show. */
  public static <R> CompletableFuture<R> safely(Supplier<CompletableFuture<R>> handler) {
    CompletableFuture<R> answer;
    try {
      answer = handler.get();
    } catch (RuntimeException failure) {
      answer = CompletableFuture.failedFuture(failure);
    }
    return answer.exceptionally(
        failure -> {
          throw new RefusedException(Faults.problem(failure));
        });
  }

  private <R> CompletableFuture<R> route(Request<R> request) {
    return next.submit(request);
  }

  @SuppressWarnings("unchecked") // onAsync ties each request type to its answer's type.
  private <R> CompletableFuture<R> handle(Request<R> request) {
    var handler = handlers.get(request.getClass());
    return safely(
        () -> {
          if (handler == null) {
            throw ErrorCode.REQUEST_INVALID.refusal(
                request.getClass().getSimpleName() + " is not one of Docket's requests.");
          }
          return (CompletableFuture<R>) handler.apply(request);
        });
  }
}
