package dev.docket.internal.projection.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.action.instance.InstanceEventApplier;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.state.RowStore;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.RefillNeededException;
import dev.docket.internal.projection.history.HistoryTable.Closing;
import dev.docket.internal.projection.history.HistoryTable.HistoryRow;
import dev.docket.internal.projection.instance.MemberCache;
import dev.docket.internal.projection.instance.RowCache;
import dev.docket.internal.projection.instance.RowKey;
import dev.docket.internal.projection.table.EntityTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jooq.DSLContext;

/**
 * Applies events to the history tables. Only the state at the end of a unit of work becomes a row.
 */
final class HistoryProjector implements Projector {
  private static final long CACHE_BYTES = 8 << 20;
  private static final long MAX_PENDING_BYTES = 2 << 20;

  private final InstanceEventApplier applier;
  private final LogSpan span;
  private final long maxPendingBytes;
  private final RowCache cache;
  private final MemberCache members;
  private final EffectiveBlueprint blueprint;
  private final Map<Integer, String> entityNames = new HashMap<>();

  /** Both by entity. A catch-up mostly touches few of the tables. */
  private final Map<String, Supplier<HistoryTable>> tables = new HashMap<>();

  private final Map<String, PendingWrites> pending = new LinkedHashMap<>();

  /** The rows that the current unit of work has changed. */
  private final Map<RowKey, Row> unit = new LinkedHashMap<>();

  private String unitTenant = "";
  private boolean unitPrecedesSpan;
  private long unitStart;
  private long unitEnd;
  private long pendingBytes;
  private long longRowBytes;

  /** What waits to be written to one table. */
  private record PendingWrites(
      HistoryTable table,
      List<Closing> closings,
      List<HistoryRow> ended,
      Map<RowKey, HistoryRow> open) {}

  /**
   * Projects some of a program's entities, for a range of the log. Rows that ended before the range
   * are left out.
   *
   * @param projectors how many projectors share the memory budget
   */
  HistoryProjector(
      DSLContext sql,
      ReadModelVersion version,
      Program program,
      Collection<EntityTable> layouts,
      LogSpan span,
      int projectors) {
    this.span = span;
    applier = new InstanceEventApplier(program);
    cache = new RowCache(CACHE_BYTES / projectors);
    blueprint = program.blueprint();
    members = new MemberCache(entity -> pending(entity).table().rows(), (tenant, row) -> {});
    maxPendingBytes = MAX_PENDING_BYTES / projectors;
    for (EntityTable layout : layouts) {
      Entity entity = layout.entity();

      entityNames.put(program.codec(entity).id(), entity.name());
      tables.put(entity.name(), () -> new HistoryTable(sql, version, layout));
    }
  }

  @Override
  public void apply(LoggedEvent event) {
    if (event.payload() instanceof ErasureEvent.Step step) {
      flush();
      step.cleared().forEach(cleared -> clear(event.tenant(), cleared));
      members.clear();
      return;
    }
    int entity =
        event.payload() instanceof MigratedValues migrated
            ? migrated.entity()
            : InstanceStream.of(event.stream()).entityId();
    if (span.till().isReachedBy(event) || !entityNames.containsKey(entity)) {
      return;
    }
    // Copies have the positions of other logs.
    if (event.position() > unitEnd
        || event.position() < unitStart
        || !event.tenant().equals(unitTenant)) {
      endUnit();
      if (pendingBytes >= maxPendingBytes) {
        flush();
      }
      unitTenant = event.tenant();
      unitPrecedesSpan = !span.from().isReachedBy(event);
      unitStart = event.position();
      unitEnd = event.position() + event.metadata().left();
    }
    applier.apply(event, new TenantRows(event.tenant()));
  }

  @Override
  public long longRowBytes() {
    return longRowBytes;
  }

  @Override
  public void flush() {
    endUnit();
    for (PendingWrites writes : pending.values()) {
      writes.table().close(writes.closings());
      writes.table().insert(writes.ended());
      writes.table().insert(writes.open().values());
      writes.open().forEach((key, historyRow) -> cache.put(key, Optional.of(historyRow.row())));
      writes.closings().clear();
      writes.ended().clear();
      writes.open().clear();
    }
    members.onFlush();
    pendingBytes = 0;
  }

  private void clear(String tenant, ErasureEvent.Cleared cleared) {
    String entity = entityNames.get(cleared.entity());
    if (entity != null) {
      var key = new RowKey(tenant, entity, cleared.id());
      cache.remove(key);
      pending(entity)
          .table()
          .rewrite(
              key,
              cleared.from(),
              requireNonNullElse(cleared.till(), HistoryTable.OPEN),
              row -> {
                var alone = new OneRow(row);
                applier.clear(cleared, alone);
                return alone.row;
              });
    }
  }

  private void endUnit() {
    unit.forEach(this::supersede);
    unit.clear();
  }

  private void supersede(RowKey key, Row row) {
    PendingWrites writes = pending(key.entity());
    HistoryRow earlier = writes.open().remove(key);
    if (earlier != null && !unitPrecedesSpan) {
      writes
          .ended()
          .add(
              new HistoryRow(key.tenant(), earlier.row(), earlier.since(), unitEnd, row.deleted()));
    } else if (earlier == null && row.creationPosition() < unitStart) {
      writes.closings().add(new Closing(key, unitEnd, row.deleted(), !unitPrecedesSpan));
    }
    if (row.deleted()) {
      cache.remove(key);
    } else {
      writes.open().put(key, new HistoryRow(key.tenant(), row, unitEnd, HistoryTable.OPEN, true));
    }
    pendingBytes += RowCache.ENTRY_BYTES + row.heapBytes();
  }

  private PendingWrites pending(String entity) {
    return pending.computeIfAbsent(
        entity,
        first ->
            new PendingWrites(
                requireNonNull(tables.get(entity)).get(),
                new ArrayList<>(),
                new ArrayList<>(),
                new LinkedHashMap<>()));
  }

  /**
   * One row of the past. If a change to it reaches a total, every row of that total would differ.
   */
  private static final class OneRow implements RowStore {
    private Row row;

    OneRow(Row row) {
      this.row = row;
    }

    @Override
    public Optional<Row> find(Entity entity, String id) {
      if (!row.key().equals(new InstanceKey(entity.name(), id))) {
        throw new RefillNeededException();
      }
      return Optional.of(row);
    }

    @Override
    public void put(Row changed) {
      row = changed;
    }

    @Override
    public Optional<Row> first(MemberOrder order, String parent) {
      throw new RefillNeededException();
    }
  }

  /**
   * It does not find an instance that an earlier unit deleted, or one of an entity that is not
   * projected.
   */
  private final class TenantRows implements RowStore {
    private final String tenant;
    private final Map<RowKey, Row> read = new HashMap<>();

    TenantRows(String tenant) {
      this.tenant = tenant;
    }

    @Override
    public Optional<Row> find(Entity entity, String id) {
      var key = new RowKey(tenant, entity.name(), id);
      if (!tables.containsKey(entity.name())) {
        return Optional.empty();
      }
      PendingWrites writes = pending(entity.name());
      Optional<Row> found =
          Optional.ofNullable(unit.get(key))
              .or(() -> Optional.ofNullable(writes.open().get(key)).map(HistoryRow::row))
              .or(() -> findStored(key, writes.table()));
      found.ifPresent(row -> read.put(key, row));
      return found;
    }

    @Override
    public Optional<Row> first(MemberOrder order, String parent) {
      return members.ids(tenant, order, parent, MemberOrder.START, 1).stream()
          .findFirst()
          .flatMap(id -> find(blueprint.entity(order.entity()), id));
    }

    private Optional<Row> findStored(RowKey key, HistoryTable table) {
      Optional<Row> stored = cache.get(key, () -> table.findOpen(key));
      longRowBytes += stored.map(Projector::bytesIfLong).orElse(0L);
      return stored;
    }

    @Override
    public void put(Row row) {
      var key = new RowKey(tenant, row.entity().name(), row.id());
      Row earlier = unit.put(key, row);
      members.onPut(tenant, earlier == null ? read.get(key) : earlier, row);
    }
  }
}
