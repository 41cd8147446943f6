package dev.docket.internal.assembly;

import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveEvent.Move;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.PendingRemoval;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.request.QueryRefusals;
import dev.docket.maintenance.Job;
import dev.docket.maintenance.StartMove;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Starts, runs and cancels moves of tenants between logs. */
public final class TenantMover implements AutoCloseable {

  private static final Duration PAUSE = Duration.ofMillis(50);

  private final Logs logs;
  private final TenantDirectory directory;

  /** The moves that a thread of this node is running. */
  private final Set<Move> running = ConcurrentHashMap.newKeySet();

  private final List<MoveRecovery> recoveries = new CopyOnWriteArrayList<>();

  TenantMover(Logs logs, TenantDirectory directory) {
    this.logs = logs;
    this.directory = directory;
    if (!logs.isSingle()) {
      logs.onOpen(log -> recoveries.add(new MoveRecovery(logs, log, this)));
    }
  }

  Job start(StartMove command, JobRunner jobs) {
    command.actor().require(Roles.ADMIN);
    String tenant = NameRules.require("A tenant", command.tenant(), Actor.MAX_TENANT_LENGTH);
    String to = command.to();
    if (to == null || !logs.names().contains(to)) {
      throw ErrorCode.NOT_FOUND.refusal(
          "There is no log %s. This node has %s."
              .formatted(QueryRefusals.quote(String.valueOf(to)), String.join(", ", logs.names())));
    }
    return jobs.start(
        "move",
        0,
        progress -> {
          move(tenant, to, command.actor().id(), progress);
          return Optional.empty();
        });
  }

  /**
   * Returns once a log holds the tenant and no other has any of it. A move that either log takes
   * part in is finished first, and one of this tenant to another log is cancelled if it still can
   * be.
   *
   * @param progress may stop it by throwing
   */
  public void move(String tenant, String to, String by, ProgressListener progress) {
    String from = directory.place(tenant, to);
    MoveStatus status = logs.reach(from).moves().status();
    status
        .open()
        .filter(open -> open.tenant().equals(tenant) && !open.to().equals(to))
        .ifPresent(open -> cancel(open, "The tenant was sent to " + to + "."));
    finishOpen(from, progress);
    finishOpen(to, progress);
    Move move = begin(tenant, to, by).orElse(null);
    String reason = move == null ? null : run(move, progress);
    if (!directory.refresh(tenant).equals(to)) {
      throw ErrorCode.OVERLOADED.refusal(
          "The move was cancelled, and the tenant has stayed."
              + (reason == null ? "" : " " + reason));
    }
  }

  /** Records the start of a move. Empty if the tenant is there already. */
  public Optional<Move> begin(String tenant, String to, String by) {
    String from = directory.refresh(tenant);
    if (from.equals(to)) {
      return Optional.empty();
    }
    var move = new Move(UUID.randomUUID().toString(), tenant, from, to);
    MoveFeature source = logs.reach(from).moves();
    // Under the rebuild lock, no deployment and no step of an erasure is under way.
    boolean begun =
        source
            .store()
            .runExclusiveJob(
                MoveSteps.LOCK_TIMEOUT,
                job -> {
                  MoveStatus seen = MoveStatus.in(job.log());
                  job.commit();
                  seen.requireNone();
                  return source
                      .writer()
                      .change(
                          seen,
                          turn -> {
                            PendingRemoval.requireNone(turn.live().log());
                            source.tenants().requireHeldNow(tenant);
                            turn.append(new MoveEvent.Leaving(move, by, 0));
                          });
                });
    if (!begun) {
      throw ErrorCode.OVERLOADED.refusal("Another move has begun in " + from + ". Try again.");
    }
    return Optional.of(move);
  }

  /** Takes one step of a move, on the calling thread. Returns whether more follow. */
  public boolean step(Move move) {
    return step(move, new MovePace(ProgressListener.NONE)) != MoveSteps.Next.DONE;
  }

  /** Has the tenant stay where it is, unless it has departed. Further steps remove its copies. */
  public void cancel(Move move, String reason) {
    MoveFeature source = logs.reach(move.from()).moves();
    for (MoveStatus status = source.status();
        status.of(move) instanceof MoveEvent.Limiting;
        status = source.status()) {
      source.writer().append(status, new MoveEvent.Cancelled(move, reason));
    }
    source.effects().wake();
  }

  void finishAll() {
    logs.names().forEach(log -> finishOpen(log, ProgressListener.NONE));
  }

  /** Runs the move that a log takes part in, if there is one, to its end. */
  void finishOpen(String log, ProgressListener progress) {
    logs.reach(log).moves().status().open().ifPresent(open -> run(open, progress));
  }

  boolean isRunning(Move move) {
    return running.contains(move);
  }

  /** Returns the reason if it was cancelled. Only one thread of a node takes a move's steps. */
  private @Nullable String run(Move move, ProgressListener progress) {
    while (!running.add(move)) {
      progress.reached(0, 1);
      LockSupport.parkNanos(PAUSE.toNanos());
    }
    try {
      var pace = new MovePace(progress);
      for (MoveSteps.Next next = MoveSteps.Next.GO_ON; next != MoveSteps.Next.DONE; ) {
        next = step(move, pace);
        if (next == MoveSteps.Next.WAIT) {
          progress.reached(1, 1);
          LockSupport.parkNanos(PAUSE.toNanos());
        }
      }
    } finally {
      running.remove(move);
    }
    return logs.reach(move.from())
        .moves()
        .store()
        .read(snapshot -> MoveStatus.cancellation(snapshot.log(), move))
        .orElse(null);
  }

  /** The tenant's effects wait while it drains, which must not last as long as an outage. */
  private MoveSteps.Next step(Move move, MovePace pace) {
    try {
      return MoveSteps.takeOne(logs, move, pace);
    } catch (RuntimeException failure) {
      MoveFeature source = logs.reach(move.from()).moves();
      if (source.status().of(move) instanceof MoveEvent.Draining && !isUp(move.to())) {
        cancel(move, "The log " + move.to() + " became unavailable.");
      }
      throw failure;
    }
  }

  private boolean isUp(String name) {
    return logs.up().stream().anyMatch(log -> log.name().equals(name));
  }

  /** This node takes over no further move. */
  @Override
  public void close() {
    recoveries.forEach(MoveRecovery::close);
  }
}
