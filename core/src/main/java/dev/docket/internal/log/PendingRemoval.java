package dev.docket.internal.log;

import dev.docket.error.ErrorCode;
import java.util.Optional;
import java.util.function.Predicate;

/** A removal that started at a position and is not completed. */
public record PendingRemoval(long position, RemovalEvent.Started started) {
  public static Optional<PendingRemoval> in(LogReader log) {
    return log.last(RemovalEvent.STREAM.encode())
        .flatMap(
            entry ->
                LogFormat.CODEC.decode(entry).payload() instanceof RemovalEvent.Started started
                    ? Optional.of(new PendingRemoval(entry.position(), started))
                    : Optional.empty());
  }

  /** Holds for the entries that the log's pending removal, if it has one, is going to remove. */
  public static Predicate<LogEntry> coveredIn(LogReader log) {
    return in(log).<Predicate<LogEntry>>map(removal -> removal::covers).orElse(entry -> false);
  }

  public String tenant() {
    return started.tenant();
  }

  public boolean covers(LogEntry entry) {
    return entry.position() < position && entry.tenant().equals(tenant());
  }

  /** For work that has to wait. It names no tenant, since any caller may get it. */
  public static void requireNone(LogReader log) {
    if (in(log).isPresent()) {
      throw ErrorCode.OVERLOADED.refusal(
          "A tenant is being removed from the log. Try again when that has finished.");
    }
  }
}
