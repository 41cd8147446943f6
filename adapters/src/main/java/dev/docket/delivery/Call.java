package dev.docket.delivery;

import static java.util.Objects.requireNonNull;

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

/**
 * Calls an effect adapter once, within the attempt's timeout. The outcome is redacted and bounded,
 * since it goes into the log permanently.
 */
final class Call {
  private static final Logger LOG = LoggerFactory.getLogger(Call.class);
  private static final int MAX_CODE_LENGTH = 64;
  private static final int MAX_MESSAGE_LENGTH = 1_000;

  private Call() {}

  /**
   * Runs on the calling thread, so an adapter that ignores its timeout still counts against its
   * target's concurrency.
   */
  static Outcome make(EffectAdapter adapter, Delivery delivery, ScheduledExecutorService alarms) {
    var call = new FutureTask<>(() -> requireNonNull(adapter.deliver(delivery)));
    Future<?> alarm =
        alarms.schedule(
            () -> call.cancel(true), delivery.timeout().toNanos(), TimeUnit.NANOSECONDS);
    call.run();
    alarm.cancel(false);
    Thread.interrupted(); // Clears an interrupt that was meant for the adapter.
    try {
      return fit(call.get(), delivery);
    } catch (CancellationException | InterruptedException late) {
      return Outcome.timedOut(delivery.timeout());
    } catch (ExecutionException thrown) {
      // Its message may hold an address or a secret, so only its class and stack are logged.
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

  private static Outcome fit(Outcome outcome, Delivery delivery) {
    Target target = delivery.target();
    if (outcome instanceof Outcome.Delivered delivered) {
      return Results.fit(delivered.result(), delivery);
    }
    if (outcome instanceof Outcome.Unreadable result) {
      return delivery.resultFilter().isEmpty()
          ? Outcome.delivered()
          : new Outcome.Unreadable(fit(result.failure(), target));
    }
    if (outcome instanceof Outcome.Passing passing) {
      return new Outcome.Passing(
          fit(passing.failure(), target), passing.after(), passing.completed());
    }
    return outcome instanceof Outcome.Permanent permanent
        ? new Outcome.Permanent(fit(permanent.failure(), target), permanent.completed())
        : outcome;
  }

  private static Outcome.Failure fit(Outcome.Failure failure, Target target) {
    return new Outcome.Failure(
        line(target.redact(failure.code()), MAX_CODE_LENGTH),
        line(target.redact(failure.message()), MAX_MESSAGE_LENGTH));
  }

  private static String line(String text, int maxLength) {
    return Results.wellFormed(text)
        .codePoints()
        .limit(maxLength)
        .map(character -> Character.isISOControl(character) ? ' ' : character)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }
}
