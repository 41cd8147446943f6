package dev.docket.runtime;

import dev.docket.jdbc.Database;
import dev.docket.jdbc.JdbcStore;
import dev.docket.jdbc.Location;
import dev.docket.jdbc.LogImport;
import dev.docket.jdbc.LogVerifier;
import dev.docket.jdbc.StoredLog;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Verification;
import dev.docket.readmodel.Programs;
import dev.docket.readmodel.Progress;
import dev.docket.readmodel.Store;
import dev.docket.records.RecordIndex;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Maintenance with no Docket running in this process. Nothing here takes a request or delivers an
 * effect. The read-only operations open the database as it is, without repairing it first.
 */
public final class Offline {
  private final Location location;

  public Offline(Location location) {
    this.location = location;
  }

  /** The checkpoint's signature is the caller's to check. */
  public Verification verify(@Nullable Checkpoint checkpoint, Progress progress) {
    return asItIs(
        store ->
            new LogVerifier(
                    store,
                    DocketRuntime.MODELS,
                    AuditFeature.models(new RecordIndex(new Programs())),
                    null,
                    progress)
                .verify(checkpoint));
  }

  public Checkpoint checkpoint(CheckpointKey key, Clock clock) {
    return asItIs(
        store ->
            store.work(
                workshop -> key.sign(workshop.log(), new StoredLog(workshop, null).head(), clock)));
  }

  public void export(OutputStream out) {
    asItIs(
        store ->
            store.work(
                workshop -> {
                  var log = new StoredLog(workshop, null);
                  log.export(log.head(), out);
                  return log;
                }));
  }

  /** Unless the answer is ok, the log is still empty. Projections are filled by the next start. */
  public Verification importFrom(InputStream export, Progress progress) {
    try (Database database = Database.open(location)) {
      return LogImport.run(database, export, progress);
    }
  }

  /** Fills the projections that are missing, as a start does. */
  public void fill(Progress progress) {
    engine(progress).close();
  }

  /** Fills again the projections named, or all if none is. */
  public void rebuild(List<String> projections, Progress progress) {

    try (Engine engine = engine(progress)) {
      new Rebuild(engine, new AuditFeature(engine).trailing(), projections).run(progress);
    }
  }

  private Engine engine(Progress progress) {
    return new Engine(DocketSettings.of(location).with(progress), DocketRuntime.MODELS);
  }

  private <T> T asItIs(Function<Store, T> work) {
    try (Database database = Database.openAsItIs(location)) {
      return work.apply(JdbcStore.forWork(database));
    }
  }
}
