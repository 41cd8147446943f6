package dev.docket.internal.projection.migration;

import dev.docket.deployment.Restatement;
import dev.docket.internal.deployment.FieldLineage;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.RecordMigratedValues;
import dev.docket.internal.deployment.SchemaEvolution;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ReadModelRebuild;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ScratchReadModel;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.instance.StoredInstances;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks a deployment's newly filled tables, catches them up with the log and puts them in force.
 * The live tables are ahead of them meanwhile. So if values are compared or migrated, the old
 * program also fills scratch tables at the new tables' position, which are dropped when the rebuild
 * ends.
 */
final class TableSwap {
  private static final long MAX_RANGE = 20_000;
  private static final long SCRATCH_CACHE_BYTES = 8 << 20;

  private final Program current;
  private final ReadModelRebuild rebuild;
  private final JobConnection connection;
  private final ReadModelVersion live;
  private final ReadModelVersion old;
  private final @Nullable ScratchReadModel scratch;
  private final ValueMigration migration;
  private final DataCheck check;

  TableSwap(SchemaEvolution evolution, ReadModelVersion live, ReadModelRebuild rebuild) {
    this.rebuild = rebuild;
    this.live = live;
    current = evolution.current();
    connection = rebuild.connection();
    FieldLineage lineage = FieldLineage.between(current, evolution.next());
    var restatements = new RestatementCheck(lineage);
    migration = new ValueMigration(evolution, lineage);
    scratch =
        restatements.entities().isEmpty() && migration.isEmpty()
            ? null
            : new ScratchReadModel(
                connection, InstanceReadModel.withCacheBytes(SCRATCH_CACHE_BYTES), current);
    old = scratch == null ? live : scratch.version();
    check =
        new DataCheck(
            evolution, restatements, migration, old, rebuild.version(InstanceReadModel.MODEL));
  }

  /** The program that {@link #install} puts in force. */
  Program program() {
    return migration.program();
  }

  /**
   * Checks all but the last few events, and says what is restated.
   *
   * @param append puts migrated values in the log, and returns once they are durable
   */
  List<Restatement> prepare(Consumer<RecordMigratedValues> append) {
    advanceScratch();
    List<Restatement> restated = check.checkAll(connection.sql());
    connection.commit();
    migration.forEachPart(new StoredInstances(connection.sql(), old, current), append);
    // Checking is slower than projecting. If the lag stops shrinking, the writer does the rest.
    long lag = connection.log().head() - rebuild.position();
    for (long before = Long.MAX_VALUE;
        lag > Deployer.SWAP_LAG && lag < before;
        lag = connection.log().head() - rebuild.position()) {
      before = lag;
      long upTo = connection.log().endOfUnit(rebuild.position() + Math.min(lag, MAX_RANGE));
      Runnable project =
          () -> {
            rebuild.advance(upTo);
            advanceScratch();
          };
      check
          .checkRange(connection.sql(), connection.log(), rebuild.position(), upTo, project, old)
          .forEach(append);
    }
    connection.commit();
    return restated;
  }

  /**
   * Checks the last events and switches to the new tables. It runs inside the writer, so the live
   * tables do not change, and may run again after a rollback.
   */
  void install(WriterReadModels models, Consumer<RecordMigratedValues> append) {
    rebuild.requireLock();
    models.flush();
    Runnable project = () -> rebuild.finish(models);
    check
        .checkRange(
            models.sql(), models.log(), rebuild.position(), models.log().head(), project, live)
        .forEach(append);
    rebuild.install(models, program());
  }

  private void advanceScratch() {
    while (scratch != null && scratch.position() < rebuild.position()) {
      scratch.project(
          connection.log().endOfUnit(Math.min(rebuild.position(), scratch.position() + MAX_RANGE)));
      scratch.commit();
    }
  }
}
