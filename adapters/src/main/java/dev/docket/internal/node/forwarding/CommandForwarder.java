package dev.docket.internal.node.forwarding;

import dev.docket.admission.Cancellable;
import dev.docket.api.Docket;
import dev.docket.api.Request;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.error.Remedy;
import dev.docket.internal.action.execution.TimeOrderedIds;
import dev.docket.internal.json.Json;
import dev.docket.internal.node.channel.PeerMessage;
import dev.docket.internal.support.Correlation;
import dev.docket.internal.support.TenantLimiter;
import dev.docket.internal.transport.CapacityMeters;
import io.micrometer.core.instrument.Counter;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/**
 * Sends a command to the lease's holder if it can, and otherwise has this node write it, which is
 * always safe. A command is sent once at most, so none can circle between nodes.
 */
public final class CommandForwarder implements Docket {
  private static final Logger LOG = LoggerFactory.getLogger(CommandForwarder.class);

  /** A command is held as objects and as JSON. */
  private static final long HEAP_PER_BYTE = 3;

  private final HolderConnector connector;
  private final Docket local;
  private final LocalWriter writer;
  private final Clock clock;
  private final TenantLimiter inFlight;
  private final long minBytes;
  private final Counter answered;
  private final Counter declined;
  private final Counter lost;

  /**
   * @param local handles any request on this node
   * @param queueLength how many commands may await the holder's answer
   * @param heapBytes of which those commands may take an eighth
   */
  public CommandForwarder(
      HolderConnector connector,
      Docket local,
      LocalWriter writer,
      Clock clock,
      int queueLength,
      long heapBytes,
      CapacityMeters meters) {
    this.connector = connector;
    this.local = local;
    this.writer = writer;
    this.clock = clock;
    long maxBytes = heapBytes / 8;
    minBytes = maxBytes / queueLength;
    inFlight =
        meters.limiter(
            "forwarding",
            maxBytes,
            "Docket cannot take more requests just now. Nothing was written.");
    answered = counter(meters, "answered");
    declined = counter(meters, "declined");
    lost = counter(meters, "lost");
  }

  @Override
  @SuppressWarnings("unchecked") // A command's class names the type of its answer.
  public <R> CompletableFuture<R> submit(Request<R> request) {
    HolderConnection connection = connector.connection().orElse(null);
    Request<?> plain =
        request instanceof Cancellable<?> wrapper && !wrapper.cancelled().getAsBoolean()
            ? wrapper.command()
            : request;
    if (connection == null || !ForwardedCommand.travels(plain)) {
      return local.submit(request);
    }
    var command =
        new ForwardedCommand(plain, TimeOrderedIds.next(clock.instant()), Correlation.current());
    return encode(command)
        .map(body -> (CompletableFuture<R>) send(connection, command, body))
        .orElseGet(() -> local.submit(request));
  }

  /** What cannot travel is left to this node's own checks, which know how to refuse it. */
  private static Optional<byte[]> encode(ForwardedCommand command) {
    try {
      return Optional.of(command.encode())
          .filter(body -> body.length <= PeerMessage.MAX_BODY_BYTES);
    } catch (IOException | JacksonException unfit) {
      return Optional.empty();
    }
  }

  private CompletableFuture<?> send(
      HolderConnection connection, ForwardedCommand command, byte[] body) {
    Runnable release;
    try {
      long bytes = Math.max(minBytes, HEAP_PER_BYTE * body.length);
      release = inFlight.acquire(command.command().actor().tenant(), bytes, Duration.ZERO);
    } catch (RefusedException overloaded) {
      return CompletableFuture.failedFuture(overloaded);
    }
    return connection
        .send(PeerMessage.Kind.COMMAND, body)
        .thenCompose(
            reply -> {
              release.run();
              return reply.flatMap(it -> read(command, it)).orElseGet(() -> recover(command));
            });
  }

  /** Empty if the reply does not say what became of the command. */
  private Optional<CompletableFuture<?>> read(ForwardedCommand command, PeerMessage reply) {
    try {
      return switch (reply.kind()) {
        case ANSWER ->
            counted(
                answered, CompletableFuture.completedFuture(command.decodeAnswer(reply.body())));
        case PROBLEM ->
            counted(
                answered,
                CompletableFuture.failedFuture(
                    new RefusedException(Json.MAPPER.readValue(reply.body(), Problem.class))));
        case DECLINED -> counted(declined, writer.handle(command, () -> false));
        case PING, COMMAND, CATCH_UP -> Optional.empty();
      };
    } catch (IOException | JacksonException unreadable) {
      // The exception may quote the answer, which is users' data.
      LOG.warn("The writer's answer cannot be read: {}", unreadable.getClass().getName());
      return Optional.empty();
    }
  }

  /** A second try that fails says nothing about the first. */
  private CompletableFuture<?> recover(ForwardedCommand command) {
    lost.increment();
    return command.isIdempotent()
        ? writer.handle(command, () -> true).exceptionallyCompose(failure -> outcomeUnknown())
        : outcomeUnknown();
  }

  private static <T> CompletableFuture<T> outcomeUnknown() {
    return CompletableFuture.failedFuture(
        new RefusedException(
            ErrorCode.STORE_UNAVAILABLE
                .problem(
                    "The writing node did not answer, so the request may have been applied. Send it again with the same idempotency key.")
                .withRemedies(List.of(Remedy.retry("Try again")))));
  }

  private static Optional<CompletableFuture<?>> counted(
      Counter counter, CompletableFuture<?> result) {
    counter.increment();
    return Optional.of(result);
  }

  private static Counter counter(CapacityMeters meters, String result) {
    return Counter.builder("docket.forwarded")
        .description("Commands sent to the lease's holder")
        .tag("result", result)
        .register(meters.registry());
  }
}
