package dev.docket.tables;

import dev.docket.blueprint.Entity;
import dev.docket.deployment.Program;
import dev.docket.instance.InstanceFold;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.LiveModels;
import dev.docket.readmodel.ReadModel;
import dev.docket.readmodel.Snapshot;
import dev.docket.record.ActionJournal;
import dev.docket.state.State;
import java.util.HashSet;
import java.util.Set;
import org.jooq.DSLContext;

/**
 * The read model of every instance as it is now: a table for each entity, and one for the
 * sequences.
 */
public final class InstanceTables implements ReadModel<InstanceKeeper> {
  /** The writer has one cache of this size, and a running rebuild another. */
  private static final long CACHE_BYTES = 24 << 20;

  public static final InstanceTables MODEL = caching(CACHE_BYTES);

  private final long cacheBytes;

  private InstanceTables(long cacheBytes) {
    this.cacheBytes = cacheBytes;
  }

  /**
   * The same read model with a row cache of another size. The cache always holds at least one row.
   */
  public static InstanceTables caching(long bytes) {
    return new InstanceTables(bytes);
  }

  /** A tenant's instances as the writer has them, with the batch's pending rows. */
  public static State state(LiveModels live, String tenant) {
    return live.keeper(MODEL).state(tenant);
  }

  /** A tenant's instances as a snapshot has them. */
  public static State state(Snapshot snapshot, String tenant) {
    return in(snapshot).state(tenant);
  }

  /** Every tenant's instances as a snapshot has them. */
  public static StoredInstances in(Snapshot snapshot) {
    return new StoredInstances(
        snapshot.sql(), snapshot.catalog().edition(MODEL), snapshot.program());
  }

  @Override
  public String name() {
    return "instances";
  }

  @Override
  public Set<Class<?>> events() {
    Set<Class<?>> events = new HashSet<>(InstanceFold.EVENTS);
    events.add(ActionJournal.class);
    return events;
  }

  @Override
  public String shape(Program program) {
    return Shape.of(program);
  }

  @Override
  public void create(DSLContext sql, Edition edition, Program program) {
    new SequenceTable(sql, edition).create();
    for (Entity entity : program.blueprint().entities().values()) {
      var table = new EntityTable(program.codec(entity));
      sql.execute(table.createTable(edition, sql.family()));
    }
  }

  /**
   * The projector finds rows by id alone, so every other index can wait until the tables are full.
   */
  @Override
  public void index(DSLContext sql, Edition edition, Program program) {
    for (Entity entity : program.blueprint().entities().values()) {
      var table = new EntityTable(program.codec(entity));
      table.createIndexes(edition, sql.family()).forEach(sql::execute);
    }
  }

  @Override
  public InstanceKeeper keeper(DSLContext sql, Edition edition, Program program) {
    return new InstanceKeeper(new StoredInstances(sql, edition, program), program, cacheBytes);
  }
}
