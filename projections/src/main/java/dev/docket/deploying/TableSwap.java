package dev.docket.deploying;

import dev.docket.deployment.Lineage;
import dev.docket.deployment.Program;
import dev.docket.deployment.Restatement;
import dev.docket.deployment.Succession;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.Refill;
import dev.docket.readmodel.Scratch;
import dev.docket.readmodel.Workshop;
import dev.docket.tables.InstanceTables;
import dev.docket.tables.StoredInstances;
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
  private static final long STRETCH = 20_000;
  private static final long SCRATCH_CACHE_BYTES = 8 << 20;

  private final Program current;
  private final Refill refill;
  private final Workshop workshop;
  private final Edition live;
  private final Edition old;
  private final @Nullable Scratch scratch;
  private final ValueMigration migration;
  private final DataCheck check;

  TableSwap(Succession succession, Edition live, Refill refill) {
    this.refill = refill;
    this.live = live;
    current = succession.current();
    workshop = refill.workshop();
    Lineage lineage = Lineage.between(current, succession.next());
    var restatements = new RestatementCheck(lineage);
    migration = new ValueMigration(succession, lineage);
    scratch =
        restatements.entities().isEmpty() && migration.isEmpty()
            ? null
            : new Scratch(workshop, InstanceTables.caching(SCRATCH_CACHE_BYTES), current);
    old = scratch == null ? live : scratch.edition();
    check =
        new DataCheck(
            succession, restatements, migration, old, refill.edition(InstanceTables.MODEL));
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
  List<Restatement> prepare(Consumer<ValueMigration.Part> append) {
    foldScratch();
    List<Restatement> restated = check.checkAll(workshop.sql());
    workshop.commit();
    migration.forEachPart(new StoredInstances(workshop.sql(), old, current), append);
    // Checking is slower than folding. If the lag stops shrinking, the writer does the rest.
    long lag = workshop.log().head() - refill.position();
    for (long before = Long.MAX_VALUE;
        lag > Deployer.SWAP_LAG && lag < before;
        lag = workshop.log().head() - refill.position()) {
      before = lag;
      long upTo = workshop.log().endOfUnit(refill.position() + Math.min(lag, STRETCH));
      Runnable fold =
          () -> {
            refill.advance(upTo);
            foldScratch();
          };
      check
          .checkStretch(workshop.sql(), workshop.log(), refill.position(), upTo, fold, old)
          .forEach(append);
    }
    workshop.commit();
    return restated;
  }

  /**
   * Checks the last events and switches to the new tables. It runs inside the writer, so the live
   * tables do not change, and may run again after a rollback.
   */
  void install(LiveModels models, Consumer<ValueMigration.Part> append) {
    refill.requireTurn();
    models.flush();
    Runnable fold = () -> refill.finish(models);
    check
        .checkStretch(
            models.sql(), models.log(), refill.position(), models.log().head(), fold, live)
        .forEach(append);
    refill.install(models, program());
  }

  private void foldScratch() {
    while (scratch != null && scratch.position() < refill.position()) {
      scratch.fold(
          workshop.log().endOfUnit(Math.min(refill.position(), scratch.position() + STRETCH)));
      scratch.commit();
    }
  }
}
