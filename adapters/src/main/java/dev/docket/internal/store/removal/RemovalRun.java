package dev.docket.internal.store.removal;

import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.PendingRemoval;
import dev.docket.internal.log.proof.EvidenceCitation;
import dev.docket.internal.projection.engine.AsyncReadModelRunner;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.internal.projection.engine.TenantRowRemover;
import dev.docket.internal.store.EmbeddedH2;
import dev.docket.internal.store.EntryRemover;
import dev.docket.internal.store.file.UploadTable;
import dev.docket.port.EvidenceStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * One node's work on a removal, outside the writer. Each transaction is bounded and can be
 * repeated, so what is stored holds all the progress that there is.
 *
 * <p>Entries go newest first. What is left of the tenant is therefore always a whole history, which
 * a replay or any other pass over the log can read.
 */
final class RemovalRun {
  private static final int TRANSACTIONS_PER_STEP = 10;
  private static final int ROWS_PER_TRANSACTION = 2_000;
  private static final int CONTENTS_PER_TRANSACTION = 20;
  private static final List<String> CONTENT_TABLES = List.of("docket_evidence", "docket_file");

  private final PendingRemoval removal;
  private final List<ReadModel<?>> models;
  private final AsyncReadModelRunner asyncModels;
  private final @Nullable EvidenceStore external;
  private boolean rowsDeleted;

  /** No entry of the tenant's is left after this position. */
  private long cursor;

  /** The position of the entry that it removed last, or 0. */
  private long lastRemoved;

  /**
   * {@code external} is an application's evidence store from which the tenant's contents go too.
   */
  RemovalRun(
      PendingRemoval removal,
      List<ReadModel<?>> models,
      AsyncReadModelRunner asyncModels,
      @Nullable EvidenceStore external) {
    this.removal = removal;
    this.models = models;
    this.asyncModels = asyncModels;
    this.external = external;
    cursor = removal.position() - 1;
  }

  /** False for another removal, and if the database has lost this run's last commit. */
  boolean continues(PendingRemoval pending, LogReader log) {
    return removal.equals(pending)
        && (lastRemoved == 0 || log.at(lastRemoved).filter(LogEntry::isRemoved).isPresent());
  }

  void report(ProgressListener progress) {
    progress.reached(removal.position() - 1 - cursor, removal.position() - 1);
  }

  /** Works for a short while, under the rebuild lock. Returns whether nothing is left. */
  boolean step(JobConnection job) {
    if (!rowsDeleted) {
      EmbeddedH2.INSTANCE.requestRewrite(job.sql());
      Rebuilder.dropLeftovers(job);
      asyncModels.settle(job);
    }
    var rows = new TenantRowRemover(job, models, asyncModels.models());
    rowsDeleted = rowsDeleted || deleteRows(job, rows);
    for (int taken = 0; rowsDeleted && cursor > 0 && taken < TRANSACTIONS_PER_STEP; taken++) {
      removeEntries(job, rows);
    }
    // The rows are looked for once more, since a failover may have lost their deletion.
    return rowsDeleted && cursor == 0 && deleteRows(job, rows);
  }

  /** Returns whether none is left. */
  private boolean deleteRows(JobConnection job, TenantRowRemover rows) {
    Map<String, String> keys = rows.keysByTable(removal.tenant());
    List<BooleanSupplier> deletions = new ArrayList<>();
    keys.forEach(
        (table, key) -> deletions.add(() -> delete(job, table, key, ROWS_PER_TRANSACTION)));
    deletions.add(() -> deleteUploads(job));
    for (String table : CONTENT_TABLES) {
      deletions.add(() -> delete(job, table, removal.tenant(), CONTENTS_PER_TRANSACTION));
    }
    int taken = 0;
    for (BooleanSupplier deletion : deletions) {
      for (boolean more = true; more; taken += more ? 1 : 0) {
        if (taken == TRANSACTIONS_PER_STEP) {
          return false;
        }
        more = deletion.getAsBoolean();
        job.commit();
      }
    }
    return true;
  }

  /** Returns whether there may be more. jOOQ's form of this statement is quadratic on H2. */
  private static boolean delete(JobConnection job, String table, String key, int limit) {
    String statement =
        job.sql().family() == SQLDialect.H2
            ? "delete from %1$s where tenant = ? fetch first %2$s rows only"
            : "delete from %1$s where ctid = any(array(select ctid from %1$s where tenant = ? limit %2$s))";
    return job.sql().execute(statement.formatted(table, limit), key) == limit;
  }

  private boolean deleteUploads(JobConnection job) {
    var uploads = new UploadTable(job.sql());
    Set<String> contents = uploads.someContents(removal.tenant(), CONTENTS_PER_TRANSACTION);
    deleteExternally(contents);
    uploads.deleteAllOf(removal.tenant(), contents);
    return !contents.isEmpty();
  }

  private void removeEntries(JobConnection job, TenantRowRemover rows) {
    List<LogEntry> units = BackwardScan.unitsUpTo(job.log(), cursor);
    List<LogEntry> own =
        units.stream().filter(entry -> removal.covers(entry) && !entry.isRemoved()).toList();
    if (!own.isEmpty()) {
      List<LoggedEvent> events = own.stream().map(LogFormat.CODEC::decode).toList();
      deleteExternally(
          events.stream()
              .flatMap(event -> EvidenceCitation.in(event).stream())
              .map(EvidenceCitation::sha256)
              .collect(Collectors.toSet()));
      rows.deleteRowsOf(events);
      EntryRemover.remove(job, own);
    }
    job.commit();
    lastRemoved = own.isEmpty() ? lastRemoved : own.get(0).position();
    cursor = units.get(0).position() - 1;
  }

  /**
   * Such a store cannot be listed, so its contents go before the rows and entries that name them.
   */
  private void deleteExternally(Set<String> sha256s) {
    List<String> all = List.copyOf(sha256s);
    for (int from = 0; external != null && from < all.size(); from += CONTENTS_PER_TRANSACTION) {
      external.deleteAll(
          removal.tenant(),
          Set.copyOf(all.subList(from, Math.min(all.size(), from + CONTENTS_PER_TRANSACTION))));
    }
  }
}
