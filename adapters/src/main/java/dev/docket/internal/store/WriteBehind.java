package dev.docket.internal.store;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.support.Faults;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides when the writer may leave the rows of read models that {@linkplain ReadModel#mayTrail may
 * trail} out of its commits, so that repeated changes to a row become one write. It does so only
 * while nothing reads them, since a reader that finds them behind must wait for a commit.
 */
public final class WriteBehind implements AutoCloseable {
  /** Bounds what another writer must apply from the log, if this one dies. */
  private static final long MAX_EVENTS = 150_000;

  /** About a second. */
  private static final int MAX_POLLS_BEHIND = 5;

  /** How long a catch-up that failed is not tried again, unless a reader needs it. */
  private static final Duration RETRY_PAUSE = Duration.ofSeconds(5);

  /**
   * How long it writes through once another node has asked. That node's further reads are not heard
   * of, and its hold on the rebuild lock only at the next poll.
   */
  private static final Duration PEER_PAUSE = Duration.ofMillis(500);

  private final int quietBatches;
  private final AtomicInteger sinceRead = new AtomicInteger();
  private volatile BooleanSupplier permitted = () -> false;
  private volatile @Nullable WriterGateway writer;
  private volatile @Nullable Holder holder;
  private volatile boolean jobRuns;
  private volatile long pausedUntilNanos = System.nanoTime();
  private CompletableFuture<Boolean> background = CompletableFuture.completedFuture(true);
  private int suspensions;
  private LogHead polled = LogHead.ORIGIN;
  private long pollsBehind;

  /** Whether the last batch that ended left its rows out. */
  private boolean behind;

  /** Only the writer's thread uses it. */
  private boolean flushWanted;

  /** How many batches must commit without a read of the tables before they begin to trail. */
  public record Threshold(int batches) {
    public static final Threshold DEFAULT = new Threshold(64);
  }

  /** The node that this one's commands are forwarded to. */
  public interface Holder {
    boolean isConnected();

    /** Completes once it has answered or is overdue, whether or not it has caught up. */
    CompletableFuture<?> askToCatchUp();
  }

  private record CatchUp() implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }

    @Override
    public boolean maySpeculate() {
      return true;
    }

    @Override
    public boolean runsWhilePrepared() {
      return true;
    }
  }

  public WriteBehind(Threshold threshold) {
    quietBatches = threshold.batches();
  }

  /** Lets a writer catch the tables up, and write behind while that is permitted. */
  public void start(WriterGateway writer, WriterReadModels models, BooleanSupplier permitted) {
    writer.handle(
        CatchUp.class,
        command -> {
          models.catchUp();
          flushWanted = true;
          return true;
        });
    this.writer = writer;
    this.permitted = permitted;
  }

  public void follow(Holder holder) {
    this.holder = holder;
  }

  /**
   * Counts a batch, and chooses whether it leaves its rows out.
   *
   * @param able whether the batch itself allows that
   * @param events by which the tables would then trail
   */
  synchronized boolean endBatch(boolean able, long events) {
    int quiet = sinceRead.getAndUpdate(batches -> batches < quietBatches ? batches + 1 : batches);
    behind =
        able
            && quiet == quietBatches
            && events <= MAX_EVENTS
            && !flushWanted
            && suspensions == 0
            && !jobRuns
            && System.nanoTime() - pausedUntilNanos >= 0
            && permitted.getAsBoolean();
    flushWanted = false;
    return behind;
  }

  void onRead() {
    sinceRead.set(0);
  }

  /**
   * Takes what a poll found. Tables that trail are caught up once the log rests or they have
   * trailed for some polls, unless the holder will do that.
   */
  synchronized void onPoll(LogHead head, boolean rebuildLockHeld) {
    jobRuns = rebuildLockHeld;
    pollsBehind = head.trailsAfter() == polled.trailsAfter() ? pollsBehind + 1 : 1;
    boolean due =
        head.position() == polled.position() || pollsBehind >= MAX_POLLS_BEHIND || rebuildLockHeld;
    polled = head;
    if (head.trails() && due && connectedHolder().isEmpty() && background.isDone()) {
      background =
          catchUp()
              .exceptionallyCompose(
                  failure ->
                      new CompletableFuture<Boolean>()
                          .completeOnTimeout(false, RETRY_PAUSE.toMillis(), TimeUnit.MILLISECONDS));
    }
  }

  /**
   * Has the tables caught up, and runs a read before they can trail again.
   *
   * @param lastTry whether to use this node's writer even if there is a holder. That costs the
   *     holder its caches, and stops it speculating for a while
   */
  <T> T afterCatchUp(boolean lastTry, Supplier<T> read) {
    suspend();
    try {
      Optional<Holder> asked = lastTry ? Optional.empty() : connectedHolder();
      asked.ifPresentOrElse(other -> other.askToCatchUp().join(), () -> Faults.await(catchUp()));
      return read.get();
    } finally {
      resume();
    }
  }

  /**
   * Runs a job that takes the rebuild lock. No commit that writes behind is under way meanwhile.
   */
  <T> T duringJob(Supplier<T> job) {
    boolean wasBehind = suspend();
    try {
      if (wasBehind) {
        tryToCatchUp();
      }
      connectedHolder().ifPresent(other -> other.askToCatchUp().join());
      return job.get();
    } finally {
      resume();
    }
  }

  /** Answers another node's {@link Holder#askToCatchUp}. */
  public CompletableFuture<Boolean> catchUpForPeer() {
    pausedUntilNanos = System.nanoTime() + PEER_PAUSE.toNanos();
    return catchUp();
  }

  /** Leaves the tables current, if the writer still can. */
  @Override
  public void close() {
    if (suspend()) {
      tryToCatchUp();
    }
  }

  /** Returns whether the last batch wrote behind. */
  private synchronized boolean suspend() {
    suspensions++;
    return behind;
  }

  private synchronized void resume() {
    suspensions--;
  }

  private Optional<Holder> connectedHolder() {
    return Optional.ofNullable(holder).filter(Holder::isConnected);
  }

  /** After a failure the head still says how far the tables reach. */
  private void tryToCatchUp() {
    catchUp().exceptionally(failure -> false).join();
  }

  /** Completes once the tables hold every event that was committed before the call. */
  private CompletableFuture<Boolean> catchUp() {
    return requireNonNull(writer, "Only a writer can catch the tables up").send(new CatchUp());
  }
}
