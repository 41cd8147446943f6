package dev.docket.api;

import dev.docket.internal.support.Faults;
import java.util.concurrent.CompletableFuture;

/**
 * A running Docket. A refusal that the answer's type has no place for, and any fault, arrives as a
 * {@link dev.docket.error.RefusedException} whose problem is safe to show.
 */
public interface Docket {
  /** Queries run on the calling thread. A command's future completes once it is durable. */
  <R> CompletableFuture<R> submit(Request<R> request);

  default <R> R call(Request<R> request) {
    return Faults.await(submit(request));
  }
}
