package dev.docket.effects;

import static java.util.Objects.requireNonNull;

import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscribers;
import java.net.http.HttpTimeoutException;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One HTTP request to a configured address. It follows no redirect, reads a bounded reply, and
 * never repeats the address.
 */
final class Exchange {
  private Exchange() {}

  /**
   * Making a client loads the trust store, which a Docket without such effects need not wait for.
   */
  private static final class Shared {
    static final HttpClient CLIENT =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .followRedirects(HttpClient.Redirect.NEVER)
            .build();
  }

  /** Why a setting cannot serve as an address. */
  static Optional<String> checkAddress(Target target, String setting) {
    try {
      var address = new URI(target.require(setting));
      if (address.getHost() != null
          && address.getRawUserInfo() == null
          && address.getPort() <= 0xffff
          && String.valueOf(address.getScheme()).matches("(?i)https?")) {
        return Optional.empty();
      }
    } catch (URISyntaxException malformed) {
      // Its message would repeat the address.
    }
    return Optional.of(target.key(setting) + " must be an http or https URL with no user name.");
  }

  /**
   * {@code result} makes the result from a successful reply's body, which is empty if it was too
   * long.
   */
  static Outcome send(
      HttpRequest.Builder request,
      Delivery delivery,
      Clock clock,
      Function<byte[], JsonNode> result)
      throws InterruptedException {
    var pending =
        Shared.CLIENT.sendAsync(
            request.timeout(delivery.timeout()).header("User-Agent", "Docket").build(),
            reply -> new Bounded());
    try {
      HttpResponse<byte[]> reply = pending.get();
      int status = reply.statusCode();
      if (status / 100 == 2) {
        return new Outcome.Delivered(result.apply(reply.body()));
      }
      var failure =
          new Outcome.Failure(
              "HTTP_" + status,
              "The receiver answered "
                  + status
                  + (status / 100 == 3 ? ", and redirects are not followed." : "."));
      return status >= 500 || status == 408 || status == 425 || status == 429
          ? new Outcome.Passing(
              failure,
              reply
                  .headers()
                  .firstValue("Retry-After")
                  .map(asked -> retryAfter(asked, clock))
                  .orElse(Duration.ZERO))
          : new Outcome.Permanent(failure);
    } catch (ExecutionException failed) {
      Throwable cause = requireNonNull(failed.getCause());
      return cause instanceof HttpTimeoutException
          ? Outcome.timedOut(delivery.timeout())
          : Outcome.passing(
              "UNREACHABLE",
              "The receiver could not be reached (" + cause.getClass().getSimpleName() + ").");
    } finally {
      pending.cancel(true); // Closes the connection of an attempt that has run out of time.
    }
  }

  /** Seconds or a date. Anything else asks for nothing. */
  private static Duration retryAfter(String header, Clock clock) {
    try {
      return header.matches("[0-9]{1,18}")
          ? Duration.ofSeconds(Long.parseLong(header))
          : Duration.between(
              clock.instant(),
              ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant());
    } catch (DateTimeException malformed) {
      return Duration.ZERO;
    }
  }

  /** Hangs up on a reply that goes past the limit. */
  private static final class Bounded implements HttpResponse.BodySubscriber<byte[]> {
    private final HttpResponse.BodySubscriber<byte[]> whole = BodySubscribers.ofByteArray();
    private final CompletableFuture<byte[]> tooLong = new CompletableFuture<>();
    private Flow.@Nullable Subscription subscription;
    private long bytes;

    @Override
    public CompletionStage<byte[]> getBody() {
      return tooLong.applyToEither(whole.getBody(), body -> body);
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      this.subscription = subscription;
      whole.onSubscribe(subscription);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
      bytes += buffers.stream().mapToLong(ByteBuffer::remaining).sum();
      if (bytes <= Outcome.MAX_RESULT_BYTES) {
        whole.onNext(buffers);
      } else {
        tooLong.complete(new byte[0]);
        requireNonNull(subscription).cancel();
      }
    }

    @Override
    public void onError(Throwable failure) {
      whole.onError(failure);
    }

    @Override
    public void onComplete() {
      whole.onComplete();
    }
  }
}
