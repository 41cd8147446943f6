package dev.docket.internal.delivery;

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
final class AdapterInvoker {
  private static final Logger LOG = LoggerFactory.getLogger(AdapterInvoker.class);
  private static final int MAX_CODE_LENGTH = 64;
  private static final int MAX_MESSAGE_LENGTH = 1_000;

  private AdapterInvoker() {}

  /**
   * Runs on the calling thread, so an adapter that ignores its timeout still counts against its
   * target's concurrency.
   */
  static Outcome invoke(
      EffectAdapter adapter, Delivery delivery, ScheduledExecutorService timeouts) {
    var call = new FutureTask<>(() -> requireNonNull(adapter.deliver(delivery)));
    Future<?> timeoutTask =
        timeouts.schedule(
            () -> call.cancel(true), delivery.timeout().toNanos(), TimeUnit.NANOSECONDS);
    call.run();
    timeoutTask.cancel(false);
    Thread.interrupted(); // Clears an interrupt that was meant for the adapter.
    try {
      return sanitize(call.get(), delivery);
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

  private static Outcome sanitize(Outcome outcome, Delivery delivery) {
    Target target = delivery.target();
    if (outcome instanceof Outcome.Delivered delivered) {
      return ResultSanitizer.sanitize(delivered.result(), delivery);
    }
    if (outcome instanceof Outcome.Unreadable result) {
      return delivery.resultFilter().isEmpty()
          ? Outcome.delivered()
          : new Outcome.Unreadable(sanitize(result.failure(), target));
    }
    if (outcome instanceof Outcome.Passing passing) {
      return new Outcome.Passing(
          sanitize(passing.failure(), target), passing.after(), passing.completed());
    }
    return outcome instanceof Outcome.Permanent permanent
        ? new Outcome.Permanent(sanitize(permanent.failure(), target), permanent.completed())
        : outcome;
  }

  private static Outcome.Failure sanitize(Outcome.Failure failure, Target target) {
    return new Outcome.Failure(
        singleLine(target.redact(failure.code()), MAX_CODE_LENGTH),
        singleLine(target.redact(failure.message()), MAX_MESSAGE_LENGTH));
  }

  private static String singleLine(String text, int maxLength) {
    return ResultSanitizer.wellFormed(text)
        .codePoints()
        .limit(maxLength)
        .map(character -> Character.isISOControl(character) ? ' ' : character)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }
}
