package dev.docket.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.docket.json.Json;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * One call of an adapter, held to its time, with whatever it says made fit to be stored for good.
 */
final class Call {
  private static final Logger LOG = LoggerFactory.getLogger(Call.class);
  private static final int MAX_CODE_LENGTH = 64;
  private static final int MAX_MESSAGE_LENGTH = 500;

  /** Text of a number as large as 1e999999999 would fill the memory. */
  private static final int MAX_EXPONENT = 100;

  private static final int MAX_RESULT_DEPTH = 32;

  private Call() {}

  /**
   * Runs on the calling thread, so an adapter that overruns keeps its place among its target's
   * attempts.
   */
  static Outcome make(EffectAdapter adapter, Delivery delivery, ScheduledExecutorService alarms) {
    var call = new FutureTask<>(() -> requireNonNull(adapter.deliver(delivery)));
    Future<?> alarm =
        alarms.schedule(
            () -> call.cancel(true), delivery.timeout().toNanos(), TimeUnit.NANOSECONDS);
    call.run();
    alarm.cancel(false);
    Thread.interrupted(); // The alarm was for the adapter alone.
    try {
      return fit(call.get(), delivery.target());
    } catch (CancellationException | InterruptedException late) {
      return Outcome.timedOut(delivery.timeout());
    } catch (ExecutionException thrown) {
      // Its message may hold an address or a secret, so only its class and its place are told.
      Throwable cause = requireNonNull(thrown.getCause());
      LOG.warn(
          "The adapter {} threw {} on effect {}, at {}",
          adapter.name(),
          cause.getClass().getName(),
          delivery.effectId(),
          Arrays.stream(cause.getStackTrace()).limit(8).toList());
      return Outcome.passing(
          "ADAPTER_FAULT", "The adapter threw " + cause.getClass().getSimpleName() + ".");
    }
  }

  private static Outcome fit(Outcome outcome, Target target) {
    if (outcome instanceof Outcome.Delivered delivered) {
      JsonNode result = fit(delivered.result(), target, MAX_RESULT_DEPTH);
      return Json.bytes(result).length > Outcome.MAX_RESULT_BYTES
          ? Outcome.delivered()
          : new Outcome.Delivered(result);
    }
    if (outcome instanceof Outcome.Passing passing) {
      return new Outcome.Passing(fit(passing.failure(), target), passing.after());
    }
    return outcome instanceof Outcome.Permanent permanent
        ? new Outcome.Permanent(fit(permanent.failure(), target))
        : outcome;
  }

  private static Outcome.Failure fit(Outcome.Failure failure, Target target) {
    return new Outcome.Failure(
        line(target.redact(failure.code()), MAX_CODE_LENGTH),
        line(target.redact(failure.message()), MAX_MESSAGE_LENGTH));
  }

  /** What could not be stored and read back the same becomes null. */
  private static JsonNode fit(JsonNode value, Target target, int depthLeft) {
    if (value.isString()) {
      return Json.NODES.stringNode(wellFormed(target.redact(value.stringValue())));
    }
    if (value.isArray() && depthLeft > 0) {
      return Json.array()
          .addAll(value.valueStream().map(item -> fit(item, target, depthLeft - 1)).toList());
    }
    if (value.isObject() && depthLeft > 0) {
      ObjectNode object = Json.object();
      value
          .properties()
          .forEach(
              member ->
                  object.set(
                      wellFormed(target.redact(member.getKey())),
                      fit(member.getValue(), target, depthLeft - 1)));
      return object;
    }
    boolean number =
        value
            .decimalValueOpt()
            .filter(
                exact ->
                    Math.abs((long) exact.scale()) <= MAX_EXPONENT
                        && exact.precision() <= MAX_EXPONENT)
            .isPresent();
    return number || value.isBoolean() ? value : Json.NODES.nullNode();
  }

  private static String line(String text, int maxLength) {
    return wellFormed(text.substring(0, Math.min(text.length(), maxLength)))
        .replaceAll("\\p{Cc}", " ");
  }

  private static String wellFormed(String text) {
    return new String(text.getBytes(UTF_8), UTF_8);
  }
}
