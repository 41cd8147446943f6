package dev.docket.api;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * A running Docket. A refusal that the answer's type has no place for, and any fault, arrives as a
 * {@link dev.docket.error.RefusedException} whose problem is safe to show.
 */
public interface Docket {
  /** Queries run on the calling thread. A command's future completes once it is durable. */
  <R> CompletableFuture<R> submit(Request<R> request);

  default <R> R call(Request<R> request) {
    try {
      return submit(request).join();
    } catch (CompletionException wrapped) {
      throw wrapped.getCause() instanceof RuntimeException cause ? cause : wrapped;
    }
  }
}
