package dev.docket.internal.store.file;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.effect.EffectHistory;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.MoveStatus;
import dev.docket.internal.log.writer.WriterCommand;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.audit.CurrentIndex;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.store.FileTable;
import dev.docket.internal.support.Faults;
import dev.docket.internal.support.PeriodicTask;
import dev.docket.internal.support.TimeLimitedEvidenceStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Deletes expired uploads, and the bytes of those that no record came to cite. */
public final class UploadSweeper implements AutoCloseable {
  private static final Duration INTERVAL = Duration.ofMinutes(1);
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(1);
  private static final int UPLOADS_PER_COMMIT = 200;

  private final ReadStore store;
  private final WriterGateway writer;
  private final ContentCollector collector;
  private final Function<ProgressListener, CurrentIndex> index;
  private final Clock clock;
  private final PeriodicTask timer = new PeriodicTask("docket-uploads");

  /** With no index, it stops at the first unused upload. Answers whether it changed anything. */
  private record Sweep(@Nullable CurrentIndex index) implements WriterCommand<Boolean> {
    @Override
    public String tenant() {
      return "";
    }
  }

  public UploadSweeper(
      ReadStore store,
      WriterGateway writer,
      ContentCollector collector,
      Function<ProgressListener, CurrentIndex> index,
      Clock clock) {
    this.store = store;
    this.writer = writer;
    this.collector = collector;
    this.index = index;
    this.clock = clock;
    writer.handle(Sweep.class, command -> handle(command.index()));
  }

  /** Sweeps from time to time, whenever that is this node's work. */
  public void start(BooleanSupplier responsible) {
    timer.start(
        INTERVAL,
        "Expired uploads will be deleted later",
        () -> {
          if (responsible.getAsBoolean()) {
            sweep();
          }
        });
  }

  /** Sweeps until none is expired, unless a rebuild or an erasure is running. */
  public void sweep() {
    if (hasExpired()) {
      sweep(() -> null);
    }
    if (hasExpired() || store.read(snapshot -> FileTable.hasDiscarded(snapshot.sql()))) {
      try {
        store.runExclusiveJob(
            LOCK_TIMEOUT,
            job -> {
              sweep(() -> index.apply((reached, head) -> requireRunning()));
              FileTable.purge(job);
              return true;
            });
      } catch (RefusedException refused) {
        if (!refused.problem().is(ErrorCode.OVERLOADED)) {
          throw refused;
        }
      }
    }
  }

  /** The index is caught up for each command, since the writer reads what it lacks. */
  private void sweep(Supplier<@Nullable CurrentIndex> current) {
    while (Faults.await(writer.send(new Sweep(current.get())))) {
      requireRunning();
    }
  }

  private boolean hasExpired() {
    return store.read(snapshot -> !expired(snapshot.sql(), snapshot.log(), 1).isEmpty());
  }

  /** A moving tenant's are left, since a record that is yet to be copied may cite the same file. */
  private List<UploadTable.Expired> expired(DSLContext sql, LogReader log, int limit) {
    return new UploadTable(sql).expired(clock.instant(), MoveStatus.in(log).movingTenant(), limit);
  }

  private boolean handle(@Nullable CurrentIndex current) {
    var uploads = new UploadTable(collector.live().sql());
    Instant now = clock.instant();
    boolean changed = false;

    for (UploadTable.Expired upload :
        expired(uploads.sql(), collector.live().log(), UPLOADS_PER_COMMIT)) {
      if (!upload.effect().isEmpty()
          && EffectHistory.isLive(collector.live().log(), upload.tenant(), upload.effect())) {
        uploads.extend(upload.tenant(), upload.handle(), now.plus(FileService.LIFETIME));
      } else if (upload.used()) {
        uploads.delete(upload.tenant(), List.of(upload.handle()));
      } else if (current == null || changed) {
        break;
      } else {
        // The evidence store may be slow or refuse, so each deletion has a command of its own.
        collect(upload, current, uploads);
        return true;
      }
      changed = true;
    }
    return changed;
  }

  private void collect(UploadTable.Expired upload, CurrentIndex current, UploadTable uploads) {
    try {
      collector.collect(
          upload.tenant(), Set.of(upload.handle()), Map.of(upload.sha256(), Set.of()), current);
    } catch (RefusedException refused) {
      if (!TimeLimitedEvidenceStore.cannotDelete(refused)) {
        throw refused;
      }
      Faults.report("The bytes of an expired upload stay in the evidence store", refused);
      uploads.delete(upload.tenant(), List.of(upload.handle()));
    }
  }

  private void requireRunning() {
    if (timer.isClosed()) {
      throw ErrorCode.OVERLOADED.refusal("This node is stopping.");
    }
  }

  @Override
  public void close() {
    timer.close();
  }
}
