package dev.docket.internal.web.route;

import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.error.RefusedException;
import dev.docket.internal.support.Faults;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One JSON-RPC call over HTTP. The protocol's error has no place for remedies or an error's id, so
 * a caller may ask for a refusal as every other route gives it.
 */
final class RpcExchange implements Docket {
  private final Docket docket;
  private volatile @Nullable RefusedException refusal;

  private RpcExchange(Docket docket) {
    this.docket = docket;
  }

  /** Throws the call's refusal under {@code Prefer: error-envelope}. */
  static <T> T answer(Docket docket, HttpServletRequest http, Function<Docket, T> call) {
    if (Collections.list(http.getHeaders("Prefer")).stream()
        .noneMatch(preferences -> preferences.matches("(?i)(.*,)? *error-envelope *(,.*)?"))) {
      return call.apply(docket);
    }
    var exchange = new RpcExchange(docket);
    T answer = call.apply(exchange);
    if (exchange.refusal != null) {
      throw exchange.refusal;
    }
    return answer;
  }

  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    return docket
        .submit(request)
        .exceptionally(
            failure -> {
              refusal = new RefusedException(Faults.problem(failure));
              throw refusal;
            });
  }
}
