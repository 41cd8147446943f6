package dev.docket.internal.log;

import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An event of a tenant's move, in the log that it leaves (the source) or the one that it goes to
 * (the target). Their streams belong to no tenant, so they stay when the tenant's entries are
 * removed.
 */
public sealed interface MoveEvent {

  /** Has all of a log's moves, one after the other, apart from their {@link Arrived} events. */
  StreamId STREAM = StreamId.of("move", "");

  List<Class<?>> TYPES =
      List.of(
          Leaving.class,
          Draining.class,
          Departed.class,
          Arriving.class,
          Copied.class,
          Arrived.class,
          Cancelled.class,
          Abandoned.class,
          Ended.class);

  Move move();

  /** The stream of a tenant's {@link Arrived} events. */
  static StreamId arrivals(String tenant) {
    return StreamId.of(STREAM.kind(), "", tenant);
  }

  /** One move of a tenant between two logs, which are given by name. */
  record Move(String id, String tenant, String from, String to) {
    /** The move that a tenant's export holds. It comes from no log. */
    public static Move exportOf(String tenant) {
      return new Move(UUID.randomUUID().toString(), tenant, "", "main");
    }

    public boolean comesFromExport() {
      return from.isEmpty();
    }
  }

  /** An entry of the move's other log, with its whole link in hexadecimal. */
  record Anchor(long position, String link) {

    public static Anchor of(LogEntry entry) {
      return new Anchor(entry.position(), HexFormat.of().formatHex(entry.link()));
    }
  }

  /** Where a deployment's unit of work ended in a tenant's history, and when. */
  record Deployed(long position, long timeMicros) {}

  /** Source: the tenant is being copied, and still runs. */
  sealed interface Limiting extends MoveEvent {

    /** How many of the tenant's commands the writer takes in a second, or 0 for any number. */
    int perSecond();
  }

  /**
   * Source: the copying may begin. It is repeated with a lower limit if the tenant outruns the
   * copy.
   *
   * @param by the id of the actor who asked for the move, in the first
   */
  @StoredAs("move.leaving")
  record Leaving(Move move, @Nullable String by, int perSecond) implements Limiting {}

  /** Source: the copy has caught up, so no further attempt at an effect begins here. */
  @StoredAs("move.draining")
  record Draining(Move move, int perSecond) implements Limiting {}

  /**
   * Source: the tenant's history here has ended. From now on the move can only be finished.
   *
   * @param target how far the target's chain had come
   * @param firings by key, each schedule's first firing that the source had not recorded
   */
  @StoredAs("move.departed")
  record Departed(Move move, HistoryDigest history, Anchor target, Map<String, Instant> firings)
      implements MoveEvent {}

  /** Target: copies follow. */
  @StoredAs("move.arriving")
  record Arriving(Move move) implements MoveEvent {}

  /**
   * Target: ends a unit of work of copies.
   *
   * @param upTo the position up to which the source has been read
   * @param history of all the copies so far
   */
  @StoredAs("move.copied")
  record Copied(Move move, long upTo, HistoryDigest history) implements MoveEvent {}

  /**
   * Target: it holds the tenant. Its position is after the departure's, so it may follow a gap.
   *
   * @param departure the source's {@link Departed}
   * @param deployments one for each generation so far, where the tenant's history has it
   * @param firstLink the {@link LogMark#link} at position 1 of the tenant's first log
   * @param missed the keys of the schedules that had a firing due which the source had not recorded
   */
  @StoredAs("move.arrived")
  record Arrived(
      Move move,
      HistoryDigest history,
      Anchor departure,
      List<Deployed> deployments,
      String firstLink,
      List<String> missed)
      implements MoveEvent {

    public Arrived withMissed(List<String> keys) {
      return new Arrived(move, history, departure, deployments, firstLink, keys);
    }
  }

  /** Source: the tenant stays. */
  @StoredAs("move.cancelled")
  record Cancelled(Move move, String reason) implements MoveEvent {}

  /** Target: the tenant will not arrive, and its copies are to be removed. */
  @StoredAs("move.abandoned")
  record Abandoned(Move move) implements MoveEvent {}

  /** Either log: the tenant's entries are in one log only. */
  @StoredAs("move.ended")
  record Ended(Move move) implements MoveEvent {}
}
