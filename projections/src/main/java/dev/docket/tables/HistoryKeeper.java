package dev.docket.tables;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.Entity;
import dev.docket.deployment.MigratedValues;
import dev.docket.deployment.Program;
import dev.docket.instance.InstanceFold;
import dev.docket.instance.InstanceStream;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Keeper;
import dev.docket.state.Row;
import dev.docket.state.Rows;
import dev.docket.tables.VersionTable.Closing;
import dev.docket.tables.VersionTable.Version;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jooq.DSLContext;

/**
 * Applies events to the history tables. Only the state at the end of a unit of work becomes a row.
 */
final class HistoryKeeper implements Keeper {
  private static final long CACHE_BYTES = 8 << 20;
  private static final long MAX_PENDING_BYTES = 2 << 20;

  private final InstanceFold fold;
  private final long from;
  private final long till;
  private final long maxPendingBytes;
  private final RowCache cache;
  private final Set<Integer> entityIds = new HashSet<>();
  private final Map<String, Pending> pending = new LinkedHashMap<>();

  /** The rows that the current unit of work has changed. */
  private final Map<RowKey, Row> unit = new LinkedHashMap<>();

  private long unitStart;
  private long unitEnd;
  private long pendingBytes;

  /** What waits to be written to one table. */
  private record Pending(
      VersionTable table, List<Closing> closings, List<Version> ended, Map<RowKey, Version> open) {}

  /**
   * Projects some of a program's entities, for a range of the log. Rows that ended before the range
   * are left out.
   *
   * @param keepers how many projectors share the memory budget
   */
  HistoryKeeper(
      DSLContext sql,
      Edition edition,
      Program program,
      Collection<Entity> entities,
      long from,
      long till,
      int keepers) {
    this.from = from;
    this.till = till;
    fold = new InstanceFold(program);
    cache = new RowCache(CACHE_BYTES / keepers);
    maxPendingBytes = MAX_PENDING_BYTES / keepers;
    for (Entity entity : entities) {
      var table = new VersionTable(sql, edition, new EntityTable(program.codec(entity)));
      entityIds.add(program.codec(entity).id());
      pending.put(
          entity.name(),
          new Pending(table, new ArrayList<>(), new ArrayList<>(), new LinkedHashMap<>()));
    }
  }

  @Override
  public void apply(Recorded event) {
    int entity =
        event.payload() instanceof MigratedValues migrated
            ? migrated.entity()
            : InstanceStream.of(event.stream()).entityId();
    if (event.position() >= till || !entityIds.contains(entity)) {
      return;
    }
    if (event.position() > unitEnd) {
      endUnit();
      if (pendingBytes >= maxPendingBytes) {
        flush();
      }
      unitStart = event.position();
      unitEnd = event.position() + event.metadata().left();
    }
    fold.apply(event, new TenantRows(event.tenant()));
  }

  @Override
  public void flush() {
    endUnit();
    for (Pending waiting : pending.values()) {
      waiting
          .table()
          .remove(waiting.closings().stream().filter(end -> end.till() <= from).toList());
      waiting.table().close(waiting.closings().stream().filter(end -> end.till() > from).toList());
      waiting.ended().removeIf(version -> version.till() <= from);
      waiting.table().insert(waiting.ended());
      waiting.table().insert(waiting.open().values());
      waiting.open().forEach((key, version) -> cache.put(key, Optional.of(version.row())));
      waiting.closings().clear();
      waiting.ended().clear();
      waiting.open().clear();
    }
    pendingBytes = 0;
  }

  private void endUnit() {
    unit.forEach(this::supersede);
    unit.clear();
  }

  private void supersede(RowKey key, Row row) {
    Pending waiting = pending(key);
    Version earlier = waiting.open().remove(key);
    if (earlier != null) {
      waiting
          .ended()
          .add(new Version(key.tenant(), earlier.row(), earlier.since(), unitEnd, row.deleted()));
    } else if (row.born() < unitStart) {
      waiting.closings().add(new Closing(key, unitEnd, row.deleted()));
    }
    if (row.deleted()) {
      cache.remove(key);
    } else {
      waiting.open().put(key, new Version(key.tenant(), row, unitEnd, VersionTable.OPEN, true));
    }
    pendingBytes += RowCache.ENTRY_BYTES + RowCache.weigh(row);
  }

  private Pending pending(RowKey key) {
    return requireNonNull(pending.get(key.entity()));
  }

  /**
   * It does not find an instance that an earlier unit deleted, or one of an entity that is not
   * projected.
   */
  private final class TenantRows implements Rows {
    private final String tenant;

    TenantRows(String tenant) {
      this.tenant = tenant;
    }

    @Override
    public Optional<Row> find(Entity entity, String id) {
      var key = new RowKey(tenant, entity.name(), id);
      Pending waiting = pending.get(entity.name());
      if (waiting == null) {
        return Optional.empty();
      }
      return Optional.ofNullable(unit.get(key))
          .or(() -> Optional.ofNullable(waiting.open().get(key)).map(Version::row))
          .or(() -> cache.get(key, () -> waiting.table().standing(key)));
    }

    @Override
    public void put(Row row) {
      unit.put(new RowKey(tenant, row.entity().name(), row.id()), row);
    }
  }
}
