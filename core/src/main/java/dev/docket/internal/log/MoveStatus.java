package dev.docket.internal.log;

import dev.docket.error.ErrorCode;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.MoveEvent.Move;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How far a log's part in a move has come. A log takes part in one move at a time.
 *
 * @param last the latest event of its latest move
 * @param nextSequence on {@link MoveEvent#STREAM}
 */
public record MoveStatus(@Nullable MoveEvent last, long nextSequence) {

  public static MoveStatus in(LogReader log) {
    LogEntry entry = log.chain().last(MoveEvent.STREAM.encode()).orElse(null);
    if (entry == null) {
      return new MoveStatus(null, 0);
    }
    var last = (MoveEvent) LogFormat.CODEC.decode(entry).payload();
    if (last instanceof MoveEvent.Arriving || last instanceof MoveEvent.Copied) {
      LogReader own = log.of(last.move().tenant());
      last = own.arrival() > entry.position() ? own.arrived().orElseThrow() : last;
    }
    return new MoveStatus(last, entry.sequence() + 1);
  }

  /** Why a move was cancelled, if it was and the source has taken part in none since. */
  public static Optional<String> cancellation(LogReader source, Move move) {
    return source
        .entries(MoveEvent.STREAM.encode(), Math.max(0, in(source).nextSequence() - 2))
        .map(entry -> LogFormat.CODEC.decode(entry).payload())
        .flatMap(
            event ->
                event instanceof MoveEvent.Cancelled cancelled && cancelled.move().equals(move)
                    ? Stream.of(cancelled.reason())
                    : Stream.empty())
        .findFirst();
  }

  /** The move, until it has ended in this log. */
  public Optional<Move> open() {
    return last == null || last instanceof MoveEvent.Ended
        ? Optional.empty()
        : Optional.of(last.move());
  }

  /** The latest event of a move, if that is the one that is open. */
  public @Nullable MoveEvent of(Move move) {
    return open().filter(move::equals).isPresent() ? last : null;
  }

  /** The tenant of the open move. Its entries may be in two logs, so none can be redacted. */
  public String movingTenant() {
    return open().map(Move::tenant).orElse("");
  }

  /** A tenant that has rows in this log and lives in another. Empty text if there is none. */
  public String absentTenant() {
    boolean present =
        last instanceof MoveEvent.Limiting
            || last instanceof MoveEvent.Cancelled
            || last instanceof MoveEvent.Arrived;
    return present ? "" : movingTenant();
  }

  /** A tenant whose effects must not be attempted from this log. Empty text if there is none. */
  public String pausedTenant() {
    return last instanceof MoveEvent.Draining ? movingTenant() : absentTenant();
  }

  /** Refuses while a move is open. */
  public void requireNone() {
    Move move = open().orElse(null);
    if (move != null) {
      throw ErrorCode.OVERLOADED.refusal(
          "The tenant %s is moving from %s to %s. Try again when the move has ended."
              .formatted(Json.text(move.tenant()), move.from(), move.to()));
    }
  }
}
