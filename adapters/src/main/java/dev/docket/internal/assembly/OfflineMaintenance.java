package dev.docket.internal.assembly;

import dev.docket.internal.projection.audit.RecordIndex;
import dev.docket.internal.projection.engine.Format1Upgrade;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.store.Database;
import dev.docket.internal.store.JdbcStore;
import dev.docket.internal.store.LogImport;
import dev.docket.internal.store.LogVerifier;
import dev.docket.internal.store.StoredLog;
import dev.docket.internal.store.erasure.ErasureList;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.ListErasures;
import dev.docket.port.EvidenceStore;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Verification;
import dev.docket.runtime.CheckpointKey;
import dev.docket.runtime.DocketSettings;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Maintenance with no Docket running in this process. Nothing here takes a request or delivers an
 * effect. The read-only operations open the database as it is, without repairing it first.
 *
 * @param evidence null where the log's own database holds documents and files
 */
public record OfflineMaintenance(Location location, @Nullable EvidenceStore evidence) {
  public OfflineMaintenance(Location location) {
    this(location, null);
  }

  /** The checkpoint's signature is the caller's to check. */
  public Verification verify(@Nullable Checkpoint checkpoint, ProgressListener progress) {
    var asynchronous = InstalledReadModels.asynchronous(new RecordIndex(new ProgramCache()));
    return withUnmodifiedStore(
        store ->
            new LogVerifier(
                    store, InstalledReadModels.SYNCHRONOUS, asynchronous, evidence, progress)
                .verify(checkpoint));
  }

  public Checkpoint checkpoint(CheckpointKey key, Clock clock) {
    return withUnmodifiedStore(
        store ->
            store.runJob(
                connection ->
                    MaintenanceFeature.sign(
                        key, connection.log(), new StoredLog(connection, null).head(), clock)));
  }

  public ListErasures.Answer erasures() {
    return withUnmodifiedStore(
        store -> store.runJob(job -> ErasureList.of(job, new ProgramCache())));
  }

  public void export(OutputStream out) {
    withUnmodifiedStore(
        store ->
            store.runJob(
                connection -> {
                  var log = new StoredLog(connection, evidence);
                  log.export(log.head(), out);
                  return log;
                }));
  }

  /** Unless the answer is ok, the log is still empty. Projections are filled by the next start. */
  public Verification importFrom(InputStream export, ProgressListener progress) {
    try (Database database = Database.open(location)) {
      return LogImport.run(database, evidence, export, progress);
    }
  }

  /** Fills the projections that are missing, as a start does. */
  public void fill(ProgressListener progress) {
    engine(progress).close();
  }

  /** Fills again the projections named, or all if none is. */
  public void rebuild(List<String> projections, ProgressListener progress) {

    try (Engine engine = engine(progress)) {
      new RebuildTask(engine, new AuditFeature(engine).asyncModels(), projections).run(progress);
    }
  }

  private Engine engine(ProgressListener progress) {
    return new Engine(
        DocketSettings.of(location).with(progress).with(Format1Upgrade.Mode.AT_START),
        InstalledReadModels.SYNCHRONOUS);
  }

  private <T> T withUnmodifiedStore(Function<ReadStore, T> work) {
    try (Database database = Database.openWithoutMigrating(location)) {
      return work.apply(JdbcStore.forWork(database));
    }
  }
}
