package dev.docket.internal.remote;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.request.ActorDigest;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.regex.Pattern;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/**
 * Sends a call until it is answered or its deadline has passed. A call that may have been handled
 * is sent again only if it is idempotent.
 */
public final class HttpTransport {
  private static final long FIRST_PAUSE_MS = 50;
  private static final long LONGEST_PAUSE_MS = 2_000;
  private static final Pattern TOKEN = Pattern.compile("[!-~]+");

  private final String url;
  private final Function<Actor, String> tokens;
  private final Duration patience;
  private final HttpClient http;

  /** Makes an answer of a response. It throws a refusal, or an IOException if the body breaks. */
  interface ResponseReader<T> {
    T read(HttpResponse<InputStream> response) throws IOException;
  }

  public HttpTransport(
      URI url, Function<Actor, String> tokens, Duration deadline, HttpClient http) {
    if (!url.toString().matches("(?i)https?://[^?#@]+") || url.getHost() == null) {
      throw new IllegalArgumentException(
          "Docket's URL must be like https://host:8080/path, with no user, query or fragment");
    }
    if (deadline.isNegative() || deadline.isZero()) {
      throw new IllegalArgumentException("The deadline must be positive");
    }
    this.url = url.toString().replaceFirst("/+$", "");
    this.tokens = tokens;
    this.patience = deadline;
    this.http = http;
  }

  public Deadline newDeadline() {
    return new Deadline(patience);
  }

  <T> T send(HttpCall call, Deadline deadline, ResponseReader<T> reader) {
    if (deadline.leftNanos() <= 0) {
      throw ErrorCode.OVERLOADED.refusal("The deadline passed before the request could be sent.");
    }
    boolean mayBeHandled = false;
    for (long pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      Failure failure;
      try {
        return attempt(call, deadline, reader);
      } catch (Failure failed) {
        failure = failed;
      }
      mayBeHandled |= failure.mayBeHandled;
      long waitMs =
          failure.retryAfterMs + ThreadLocalRandom.current().nextLong(pauseMs / 2, pauseMs);
      boolean again =
          failure.problem.retryable()
              && (call.idempotent() || !mayBeHandled)
              && call.replayable().getAsBoolean()
              && TimeUnit.MILLISECONDS.toNanos(waitMs) < deadline.leftNanos();
      if (!again || !pause(waitMs)) {
        throw new RefusedException(
            mayBeHandled ? outcomeUnknown(call, failure) : failure.problem, failure.getCause());
      }
    }
  }

  /** A later attempt's refusal, such as a full queue, does not say that an earlier one failed. */
  private Problem outcomeUnknown(HttpCall call, Failure last) {
    Problem problem =
        last.mayBeHandled || (call.key() == null && call.idempotent())
            ? last.problem
            : noAnswer("A later attempt was refused: " + last.problem.message());
    return call.key() == null ? problem : problem.withDetail("idempotencyKey", call.key());
  }

  private <T> T attempt(HttpCall call, Deadline deadline, ResponseReader<T> reader) throws Failure {
    String actor = ActorDigest.of(call.actor());
    long retryAfterMs = 0;
    try {
      HttpResponse<InputStream> response = exchange(call, request(call, actor), deadline);
      String retryAfter = response.headers().firstValue("Retry-After").orElse("");
      retryAfterMs = retryAfter.matches("[0-9]{1,6}") ? 1_000 * Long.parseLong(retryAfter) : 0;
      if (response.statusCode() / 100 == 2
          && !response.headers().allValues(ActorDigest.HEADER).contains(actor)) {
        response.body().close();
        throw ErrorCode.INTERNAL_ERROR.refusal(
            "%s answered without checking the actor. It is not this version of Docket, or a proxy drops the header %s."
                .formatted(url, ActorDigest.HEADER));
      }
      return reader.read(response);
    } catch (RefusedException refused) {
      Problem problem = refused.problem();
      boolean unknown = problem.is(ErrorCode.STORE_UNAVAILABLE) || problem.status() == 500;
      throw new Failure(problem, unknown, retryAfterMs, refused.getCause());
    } catch (ConnectException | HttpConnectTimeoutException | SSLHandshakeException unreachable) {
      Problem problem =
          ErrorCode.STORE_UNAVAILABLE.problem("Docket at " + url + " cannot be reached.");
      throw new Failure(problem, false, 0, unreachable);
    } catch (IOException lost) {
      throw new Failure(noAnswer("The request may have been handled."), true, retryAfterMs, lost);
    }
  }

  private Problem noAnswer(String more) {
    return ErrorCode.STORE_UNAVAILABLE.problem("Docket at " + url + " gave no answer. " + more);
  }

  private HttpRequest.Builder request(HttpCall call, String actor) {
    String token;
    try {
      token = tokens.apply(call.actor());
    } catch (RefusedException refused) {
      throw refused;
    } catch (RuntimeException failure) {
      throw new RefusedException(
          ErrorCode.ADAPTER_UNAVAILABLE.problem("The token supplier failed."), failure);
    }
    // The JDK's own check would put the token in its message.
    if (token == null || !TOKEN.matcher(token.strip()).matches()) {
      throw ErrorCode.UNAUTHENTICATED.refusal("The token supplier gave no token for the actor.");
    }
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + call.target()))
            .method(call.method(), call.body())
            .header("Authorization", "Bearer " + token.strip())
            .header(ActorDigest.HEADER, actor);
    call.headers().forEach(request::header);
    return request;
  }

  private HttpResponse<InputStream> exchange(
      HttpCall call, HttpRequest.Builder request, Deadline deadline) throws IOException {
    try {
      if (call.body().contentLength() < 0) {
        return upload(request.build(), deadline);
      }
      request.timeout(Duration.ofNanos(Math.max(1, deadline.leftNanos())));
      return http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new IOException(interrupted);
    }
  }

  /** A streamed body renews the deadline, so the request cannot have a fixed timeout. */
  private HttpResponse<InputStream> upload(HttpRequest request, Deadline deadline)
      throws IOException, InterruptedException {
    Future<HttpResponse<InputStream>> pending =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofInputStream());
    try {
      while (true) {
        try {
          return pending.get(deadline.leftNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException late) {
          if (deadline.leftNanos() <= 0) {
            throw new HttpTimeoutException("The deadline passed");
          }
        }
      }
    } catch (ExecutionException failed) {
      throw failed.getCause() instanceof IOException cause ? cause : new IOException(failed);
    } finally {
      // Cancelling a finished exchange would cut its body short.
      if (!pending.isDone()) {
        pending.cancel(true);
      }
    }
  }

  /** False if the thread was interrupted. */
  static boolean pause(long ms) {
    try {
      Thread.sleep(ms);
      return true;
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  /** Why one attempt gave no answer. */
  private static final class Failure extends Exception {
    final Problem problem;
    final boolean mayBeHandled;
    final long retryAfterMs;

    Failure(Problem problem, boolean mayBeHandled, long retryAfterMs, @Nullable Throwable cause) {
      super(problem.message(), cause, false, false);
      this.problem = problem;
      this.mayBeHandled = mayBeHandled;
      this.retryAfterMs = retryAfterMs;
    }
  }
}
