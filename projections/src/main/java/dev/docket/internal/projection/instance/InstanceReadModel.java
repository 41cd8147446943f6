package dev.docket.internal.projection.instance;

import dev.docket.internal.action.instance.InstanceEventApplier;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.WriterReadModels;
import dev.docket.internal.projection.search.SearchIndex;
import dev.docket.internal.projection.search.SearchIndexDigest;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.StoredText;
import dev.docket.internal.projection.table.TableShape;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;

/**
 * The read model of every instance as it is now: a table for each entity, a search index for each
 * that is searched, and one each for the sequences and the numbers of rows.
 */
public final class InstanceReadModel implements ReadModel<InstanceProjector> {
  /** The writer has one cache of this size, and a running rebuild another. */
  public static final long CACHE_BYTES = 24 << 20;

  public static final InstanceReadModel MODEL = withCacheBytes(CACHE_BYTES);

  private static final long SNAPSHOT_CACHE_BYTES = 4 << 20;

  private final long cacheBytes;

  private InstanceReadModel(long cacheBytes) {
    this.cacheBytes = cacheBytes;
  }

  /**
   * The same read model with a row cache of another size. The cache always holds at least one row.
   */
  public static InstanceReadModel withCacheBytes(long bytes) {
    return new InstanceReadModel(bytes);
  }

  /** A tenant's instances as the writer has them, with the batch's pending rows. */
  public static State state(WriterReadModels writerModels, String tenant) {
    return writerModels.projector(MODEL).state(tenant);
  }

  /** A tenant's instances as a snapshot has them. */
  public static State state(ReadSnapshot snapshot, String tenant) {
    return in(snapshot).state(tenant);
  }

  /** A snapshot's instances with the writer's ways of reading many, for dry runs. */
  public static InstanceProjector cached(ReadSnapshot snapshot) {
    return new InstanceProjector(in(snapshot), snapshot.program(), SNAPSHOT_CACHE_BYTES)
        .forOneRequest();
  }

  /**
   * The version in force, for a job that reads it on its own connection. The job must hold the
   * rebuild lock, under which tables that have caught up do not trail again.
   */
  public static ReadModelVersion caughtUp(ReadStore store) {
    return store.read(snapshot -> snapshot.version(MODEL));
  }

  /** Every tenant's instances as a snapshot has them. */
  public static StoredInstances in(ReadSnapshot snapshot) {
    ReadModelVersion version = snapshot.version(MODEL);
    return snapshot.catalog().isFormat1(MODEL)
        ? StoredInstances.ofFormat1(snapshot.sql(), version, snapshot.program())
        : new StoredInstances(snapshot.sql(), version, snapshot.program());
  }

  @Override
  public String name() {
    return "instances";
  }

  @Override
  public Set<Class<?>> events() {
    Set<Class<?>> events = new HashSet<>(InstanceEventApplier.EVENTS);
    events.addAll(List.of(ActionJournal.class, ErasureEvent.Step.class));
    return events;
  }

  @Override
  public boolean mayTrail() {
    return true;
  }

  @Override
  public String shape(Program program) {
    return TableShape.of(program);
  }

  @Override
  public void createTables(DSLContext sql, ReadModelVersion version, Program program) {
    tableDefinitions(version, program, sql.family()).values().forEach(sql::execute);
    createPlaceIndexes(sql, version, program);
  }

  static void createPlaceIndexes(DSLContext sql, ReadModelVersion version, Program program) {
    for (Entity entity : program.blueprint().entities().values()) {
      EntityTable.of(program, entity)
          .createPlaceIndexes(version, "", sql.family())
          .forEach(sql::execute);
    }
  }

  /** The statement that creates each table, by the table's name. */
  static Map<String, String> tableDefinitions(
      ReadModelVersion version, Program program, SQLDialect dialect) {
    Map<String, String> definitions = new LinkedHashMap<>();
    definitions.put(version.name(SequenceTable.SUFFIX), SequenceTable.createTable(version));
    definitions.put(version.name(RowCountTable.SUFFIX), RowCountTable.createTable(version));
    for (Entity entity : program.blueprint().entities().values()) {
      var table = EntityTable.of(program, entity);
      definitions.put(version.name(table.suffix()), table.createTable(version, dialect));
      if (!table.searchedColumns().isEmpty()) {
        definitions.putAll(SearchIndex.tableDefinitions(table, version, dialect));
      }
    }
    return definitions;
  }

  /**
   * The projector finds rows by id and by place, so every other index can wait until the tables are
   * full.
   */
  @Override
  public void createIndexes(DSLContext sql, ReadModelVersion version, Program program) {
    for (Entity entity : program.blueprint().entities().values()) {
      var table = EntityTable.of(program, entity);
      table.createIndexes(version, sql.family()).forEach(sql::execute);
    }
  }

  @Override
  public InstanceProjector projector(DSLContext sql, ReadModelVersion version, Program program) {
    return new InstanceProjector(new StoredInstances(sql, version, program), program, cacheBytes);
  }

  @Override
  public InstanceProjector format1Projector(
      DSLContext sql, ReadModelVersion version, Program program) {
    return new InstanceProjector(
        StoredInstances.ofFormat1(sql, version, program), program, cacheBytes);
  }

  @Override
  public Optional<Long> checksum(DSLContext sql, ReadModelVersion version, String suffix) {
    return SearchIndexDigest.of(sql, version.name(suffix));
  }

  @Override
  public Optional<String> tenantKey(String suffix, String tenant, SQLDialect dialect) {
    return switch (suffix) {
      case SequenceTable.SUFFIX -> Optional.empty();
      case RowCountTable.SUFFIX -> Optional.of(tenant);
      default -> Optional.of(StoredText.encode(tenant, dialect));
    };
  }

  @Override
  public void deleteRowsOf(JobConnection job, ReadModelVersion version, List<LoggedEvent> events) {
    Set<SequenceTable.Sequence> used = new HashSet<>();
    for (LoggedEvent event : events) {
      if (event.payload() instanceof ActionJournal journal) {
        journal
            .numbers()
            .keySet()
            .forEach(name -> used.add(new SequenceTable.Sequence(event.tenant(), name)));
      }
    }
    new SequenceTable(job.sql(), version).delete(used);
  }
}
