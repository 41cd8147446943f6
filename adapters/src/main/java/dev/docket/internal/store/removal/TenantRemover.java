package dev.docket.internal.store.removal;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.PendingRemoval;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.support.PeriodicTask;
import dev.docket.port.EvidenceStore;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Removes tenants from one log, one at a time, and finishes a removal that another process left. It
 * holds the rebuild lock only for a step, so erasures and rebuilds take turns with it.
 */
public final class TenantRemover implements AutoCloseable {
  private static final Duration FIRST_POLL = Duration.ofSeconds(1);
  private static final Duration POLL_INTERVAL = Duration.ofSeconds(5);
  private static final Duration LOCK_TIMEOUT = Duration.ofSeconds(30);

  private final ReadStore store;
  private final RemovalWriter writer;
  private final List<ReadModel<?>> models;
  private final AsyncReadModelRunner asyncModels;
  private final @Nullable EvidenceStore external;
  private final PeriodicTask timer = new PeriodicTask("docket-remover");

  /** Used under the rebuild lock. */
  private @Nullable RemovalRun run;

  /** The log's state when no removal was last found pending. */
  private LogTail.@Nullable State seen;

  /** {@code external} is null where the log's own database holds documents and files. */
  public TenantRemover(
      ReadStore store,
      RemovalWriter writer,
      List<ReadModel<?>> models,
      AsyncReadModelRunner asyncModels,
      @Nullable EvidenceStore external) {
    this.store = store;
    this.writer = writer;
    this.models = models;
    this.asyncModels = asyncModels;
    this.external = external;
  }

  public void start() {
    timer.start(FIRST_POLL, POLL_INTERVAL, "A tenant's removal will be taken up again", this::poll);
  }

  /**
   * Removes what the log holds of a tenant that lives on in another. The log must refuse the tenant
   * already. An application's evidence store, which all logs share, is left alone.
   *
   * @param check see {@link #begin}
   */
  public void clear(String tenant, Consumer<LogReader> check) {
    if (pending().filter(other -> !other.tenant().equals(tenant)).isPresent()) {
      finish(ProgressListener.NONE);
    }
    begin(new RemovalEvent.Started(tenant, null), check);
    finish(ProgressListener.NONE);
  }

  /**
   * Starts a removal, unless it is pending already. Refuses while another is.
   *
   * @param check may refuse. It runs under the rebuild lock
   */
  public void begin(RemovalEvent.Started started, Consumer<LogReader> check) {
    if (external != null && started.forGood()) {
      external.deleteAll(started.tenant(), Set.of()); // A store that cannot delete refuses now.
    }
    store.runExclusiveJob(
        LOCK_TIMEOUT,
        job -> {
          if (PendingRemoval.in(job.log())
              .filter(pending -> pending.tenant().equals(started.tenant()))
              .filter(pending -> pending.started().forGood() == started.forGood())
              .isEmpty()) {
            PendingRemoval.requireNone(job.log());
            check.accept(job.log());
            writer.append(started, job);
          }
          return true;
        });
  }

  /**
   * Takes the pending removal, if there is one, to its end. The listener may stop it by throwing.
   */
  public void finish(ProgressListener progress) {
    while (pending().isPresent() && step(progress)) {
      if (timer.isClosed()) {
        throw ErrorCode.STORE_UNAVAILABLE.refusal(
            "This node is stopping. The removal goes on at the next start, or on another node.");
      }
    }
  }

  /** Takes one step of the pending removal. Returns whether more follow. */
  public boolean step(ProgressListener progress) {
    return store.runExclusiveJob(
        LOCK_TIMEOUT,
        job ->
            PendingRemoval.in(job.log())
                .map(pending -> step(job, pending, progress))
                .orElse(false));
  }

  private boolean step(JobConnection job, PendingRemoval pending, ProgressListener progress) {
    if (run == null || !run.continues(pending, job.log())) {
      run =
          new RemovalRun(
              pending, models, asyncModels, pending.started().forGood() ? external : null);
    }
    boolean done = run.step(job);
    run.report(progress);
    if (done) {
      run = null;
      writer.append(new RemovalEvent.Completed(pending.tenant()), job);
    }
    return !done;
  }

  private Optional<PendingRemoval> pending() {
    return store.read(snapshot -> PendingRemoval.in(snapshot.log()));
  }

  private void poll() {
    LogTail.State now = store.tail().state();
    try {
      if (!now.equals(seen)) {
        finish(ProgressListener.NONE);
        seen = now;
      }
    } catch (RefusedException refused) {
      // It is no fault that a rebuild holds the lock.
      if (!refused.problem().is(ErrorCode.OVERLOADED) && !timer.isClosed()) {
        throw refused;
      }
    }
  }

  @Override
  public void close() {
    timer.close();
  }
}
