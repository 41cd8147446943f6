package dev.docket.internal.delivery.adapter;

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
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Sends one HTTP request to a configured address. It follows no redirects, bounds the reply's size,
 * and keeps the address, which may hold a secret, out of its error messages.
 */
final class HttpSender {
  static final int MAX_REPLY_BYTES = 8 << 20;

  /** An unused reply is read up to this size, so that its connection can be reused. */
  private static final int MAX_IGNORED_BYTES = 64 << 10;

  /**
   * These mean that the receiver rejects the message itself, or is permanently gone. Any other
   * failure is retried, since the endpoint's owner may fix it.
   */
  private static final Set<Integer> PERMANENT_STATUSES = Set.of(400, 402, 409, 410, 422);

  private HttpSender() {}

  /** Creates the client on first use, since loading the trust store slows down startup. */
  private static final class ClientHolder {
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

  /** {@code success} gets the body of a 2xx reply, unless that was too long. */
  static Outcome send(
      HttpRequest.Builder request,
      Delivery delivery,
      Clock clock,
      Function<Optional<byte[]>, Outcome> success)
      throws InterruptedException {
    var pending =
        ClientHolder.CLIENT.sendAsync(
            request.timeout(delivery.timeout()).header("User-Agent", "Docket").build(),
            reply ->
                new BoundedBodySubscriber(
                    reply.statusCode() / 100 == 2 && !delivery.resultFilter().isEmpty()
                        ? MAX_REPLY_BYTES
                        : MAX_IGNORED_BYTES));
    try {
      HttpResponse<Optional<byte[]>> reply = pending.get();
      int status = reply.statusCode();
      if (status / 100 == 2) {
        return success.apply(reply.body());
      }
      String end = status / 100 == 3 ? ", and redirects are not followed." : ".";
      var failure = new Outcome.Failure("HTTP_" + status, "The receiver answered " + status + end);
      String retryAfter = reply.headers().firstValue("Retry-After").orElse("0");
      return PERMANENT_STATUSES.contains(status)
          ? new Outcome.Permanent(failure)
          : new Outcome.Passing(failure, retryAfter(retryAfter, clock));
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

  /** Parses seconds or an HTTP date. Any other value means no delay. */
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

  /** Cancels a reply that exceeds the limit. */
  private static final class BoundedBodySubscriber
      implements HttpResponse.BodySubscriber<Optional<byte[]>> {
    private final HttpResponse.BodySubscriber<byte[]> whole = BodySubscribers.ofByteArray();
    private final CompletableFuture<Optional<byte[]>> tooLong = new CompletableFuture<>();
    private final int maxBytes;
    private Flow.@Nullable Subscription subscription;
    private long bytes;

    BoundedBodySubscriber(int maxBytes) {
      this.maxBytes = maxBytes;
    }

    @Override
    public CompletionStage<Optional<byte[]>> getBody() {
      return tooLong.applyToEither(whole.getBody().thenApply(Optional::of), body -> body);
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      this.subscription = subscription;
      whole.onSubscribe(subscription);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
      bytes += buffers.stream().mapToLong(ByteBuffer::remaining).sum();
      if (bytes <= maxBytes) {
        whole.onNext(buffers);
      } else {
        tooLong.complete(Optional.empty());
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
