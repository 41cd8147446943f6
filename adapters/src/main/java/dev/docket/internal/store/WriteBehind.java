package dev.docket.internal.store;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.WriterReadModels;
import java.time.Duration;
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
public final class WriteBehind {
  /** Bounds what another writer must apply from the log, if this one dies. */
  private static final long MAX_EVENTS = 50_000;

  /** How long a catch-up that failed is not tried again, unless a reader needs it. */
  private static final Duration PAUSE = Duration.ofSeconds(5);

  private final int quietBatches;
  private final AtomicInteger sinceRead = new AtomicInteger();
  private final AtomicInteger suspensions = new AtomicInteger();
  private volatile BooleanSupplier alone = () -> false;
  private volatile @Nullable WriterGateway writer;
  private CompletableFuture<Boolean> background = CompletableFuture.completedFuture(true);

  /** Only the writer's thread uses it. */
  private boolean flushWanted;

  /** How many batches must commit without a read of the tables before they begin to trail. */
  public record Threshold(int batches) {
    public static final Threshold DEFAULT = new Threshold(64);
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

  /**
   * Lets a writer write behind, and catch the tables up.
   *
   * @param alone whether the log has no other node, whose reads this one would not hear of
   */
  public void start(WriterGateway writer, WriterReadModels models, BooleanSupplier alone) {
    writer.handle(
        CatchUp.class,
        command -> {
          models.catchUp();
          flushWanted = true;
          return true;
        });
    this.writer = writer;
    this.alone = alone;
  }

  /** Asked once as each batch ends, with the number of events by which the tables would trail. */
  boolean allows(long events) {
    boolean wanted = flushWanted;
    flushWanted = false;
    return sinceRead.getAndUpdate(batches -> batches < quietBatches ? batches + 1 : batches)
            == quietBatches
        && !wanted
        && events <= MAX_EVENTS
        && suspensions.get() == 0
        && alone.getAsBoolean();
  }

  void onRead() {
    sinceRead.set(0);
  }

  /** No batch that ends meanwhile writes behind. */
  <T> T suspendedDuring(Supplier<T> work) {
    suspensions.incrementAndGet();
    try {
      return work.get();
    } finally {
      suspensions.decrementAndGet();
    }
  }

  /** Completes once the tables hold every event that was committed before the call. */
  CompletableFuture<Boolean> catchUp() {
    return requireNonNull(writer, "Only a writer can catch the tables up").send(new CatchUp());
  }

  /** As {@link #catchUp}, for a caller that does not wait and may ask again and again. */
  synchronized void catchUpLater() {
    if (background.isDone()) {
      background =
          catchUp()
              .exceptionallyCompose(
                  failure ->
                      new CompletableFuture<Boolean>()
                          .completeOnTimeout(false, PAUSE.toMillis(), TimeUnit.MILLISECONDS));
    }
  }
}
