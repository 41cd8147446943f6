package dev.docket.internal.projection.instance;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jooq.DSLContext;

/** Fills a projector's cache with a query for many rows, in place of one for each. */
final class RowLoader {
  /** How far it follows the refs by which rows count towards other rows' totals. */
  private static final int MAX_ANCESTORS = 3;

  /** One call may replace one part in this many of the cache. */
  private static final int CACHE_PARTS = 4;

  /** After this many calls in which the cache lacked no row, looking for missing ones is wasted. */
  private static final int MAX_QUIET_CALLS = 64;

  private final Program program;
  private final StoredInstances stored;
  private final RowCache cache;

  /** By entity, the refs that lead to a rollup. */
  private final Map<String, List<Field>> parentRefs = new HashMap<>();

  private long admitted = -1;
  private int quietCalls;

  private record Table(String tenant, String entity) {}

  RowLoader(Program program, StoredInstances stored, RowCache cache) {
    this.program = program;
    this.stored = stored;
    this.cache = cache;
  }

  /** Asked before each group of requests: whether the cache has lacked a row lately. */
  boolean isWorthwhile() {
    quietCalls = cache.admitted() == admitted ? Math.min(quietCalls + 1, MAX_QUIET_CALLS) : 0;
    admitted = cache.admitted();
    return quietCalls < MAX_QUIET_CALLS;
  }

  /** Caches the rows, or that there are none. */
  void load(Collection<RowKey> keys) {
    load(keys, key -> true, stored::sql);
  }

  /**
   * Also caches the rows whose rollups a change to these would alter.
   *
   * @param readable whether the connection has a row as it is now
   * @param sql is asked only if there is something to read
   */
  void loadWithAncestors(
      Collection<RowKey> keys, Predicate<RowKey> readable, Supplier<DSLContext> sql) {
    Collection<RowKey> level = keys;
    for (int depth = 0; depth <= MAX_ANCESTORS && !level.isEmpty(); depth++) {
      load(level, readable, sql);
      level = parentsOf(level);
    }
  }

  private void load(Collection<RowKey> keys, Predicate<RowKey> readable, Supplier<DSLContext> sql) {
    Map<Table, Set<String>> missing = new HashMap<>();
    for (RowKey key : keys) {
      if (!cache.knows(key) && readable.test(key)) {
        missing
            .computeIfAbsent(new Table(key.tenant(), key.entity()), table -> new TreeSet<>())
            .add(key.id());
      }
    }
    long bytesLeft = cache.maxBytes() / CACHE_PARTS;
    for (var table : missing.entrySet()) {
      bytesLeft = load(sql, table.getKey(), List.copyOf(table.getValue()), bytesLeft);
    }
  }

  /** Stops once the rows have taken some bytes, and returns how many of those are left. */
  private long load(Supplier<DSLContext> sql, Table table, List<String> ids, long bytes) {
    EntityRowReader reader = stored.table(program.blueprint().entity(table.entity()));
    int pageRows = reader.pageRows();
    long left = bytes;
    for (int from = 0; from < ids.size() && left > 0; from += pageRows) {
      List<String> page = ids.subList(from, Math.min(ids.size(), from + pageRows));
      Map<String, Row> found = new HashMap<>();
      reader.findEach(sql.get(), table.tenant(), page, row -> found.put(row.id(), row));
      for (String id : page) {
        Optional<Row> row = Optional.ofNullable(found.get(id));
        cache.put(new RowKey(table.tenant(), table.entity(), id), row);
        left -= row.map(Row::heapBytes).orElse(0L);
      }
    }
    return left;
  }

  private List<RowKey> parentsOf(Collection<RowKey> keys) {
    List<RowKey> parents = new ArrayList<>();
    for (RowKey key : keys) {
      for (Field ref : parentRefs.computeIfAbsent(key.entity(), this::findParentRefs)) {
        if (cache.peek(key).map(row -> row.get(ref)).orElse(null) instanceof String id) {
          parents.add(new RowKey(key.tenant(), ((FieldType.Ref) ref.type()).to(), id));
        }
      }
    }
    return parents;
  }

  private List<Field> findParentRefs(String name) {
    Entity entity = program.blueprint().entity(name);
    return entity.slots().stream()
        .filter(
            field ->
                field.type() instanceof FieldType.Ref ref
                    && entity.rollups().stream()
                        .anyMatch(rollup -> rollup.entity().equals(ref.to())))
        .toList();
  }
}
