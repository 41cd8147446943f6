package dev.docket.internal.projection.instance;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.instance.DecidedRows;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceEventApplier;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.state.ExpectedReads;
import dev.docket.internal.action.state.RowStore;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.instance.SequenceTable.Sequence;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Applies events to the entities' tables. A changed row is pending, outside the cache, until the
 * next flush, and is written once however often it changed. Every read sees the pending rows too.
 */
public final class InstanceProjector implements Projector {
  private static final int MAX_PENDING = 4_000;
  private static final long MAX_PENDING_BYTES = 8 << 20;

  /** A look-up by a unique value reads through the pending rows. */
  private static final int MAX_SCANNED = 256;

  private static final int MAX_CACHED_SEQUENCES = 10_000;

  private static final Set<String> CHANGES =
      LogFormat.CODEC.namesOf(Set.of(InstanceEvent.Changed.class, InstanceEvent.Deleted.class));
  private static final Set<String> MIGRATED = LogFormat.CODEC.namesOf(Set.of(MigratedValues.class));

  private final Program program;
  private final InstanceEventApplier applier;
  private final StoredInstances stored;
  private final Map<String, EntityRowWriter> writers = new HashMap<>();
  private final Optional<RowCountTable> counts;
  private final RowCache cache;
  private final RowLoader loader;
  private final UniqueHolders holders;
  private final MemberCache members;

  /** By entity. */
  private final Map<String, TableKeys> keys = new HashMap<>();

  private final Cache<Sequence, Long> numbers =
      Caffeine.newBuilder().maximumSize(MAX_CACHED_SEQUENCES).executor(Runnable::run).build();

  /** By entity. */
  private final Map<String, Map<RowKey, PendingRow>> pending = new LinkedHashMap<>();

  private final Map<Sequence, Long> pendingNumbers = new HashMap<>();

  /** The rows that the last flush wrote. Null if others were written since the flush before it. */
  private @Nullable Set<RowKey> lastFlushed = Set.of();

  private boolean lasting = true;
  private boolean overflowed;
  private boolean flushSoon;
  private int pendingRows;
  private long pendingBytes;
  private long longRowBytes;

  InstanceProjector(StoredInstances stored, Program program, long cacheBytes) {
    this.program = program;
    this.stored = stored;
    applier = new InstanceEventApplier(program, stored.language());
    counts = stored.newRowCounts();
    cache = new RowCache(cacheBytes);
    loader = new RowLoader(program, stored, cache);
    holders = new UniqueHolders(stored, this::pending);
    members =
        new MemberCache(entity -> stored.table(program.blueprint().entity(entity)), this::cache);
  }

  /** Keeps it from reading ahead for later requests. */
  InstanceProjector forOneRequest() {
    lasting = false;
    return this;
  }

  @Override
  public void apply(LoggedEvent event) {
    if (event.payload() instanceof ActionJournal journal) {
      journal
          .numbers()
          .forEach((name, last) -> pendingNumbers.put(new Sequence(event.tenant(), name), last));
    } else if (event.attachment() instanceof DecidedRows decided) {
      decided.applyTo(new EventRows(event.tenant()), event.position());
    } else {
      if (event.payload() instanceof MigratedValues migrated) {
        program
            .codec(migrated.entity())
            .filter(codec -> codec.isFilledBy(migrated.migration()))
            .ifPresent(
                codec ->
                    load(
                        migrated.values().keySet().stream()
                            .map(id -> new InstanceStream(event.tenant(), codec.id(), id))));
      }
      applier.apply(event, new EventRows(event.tenant()));
    }
    if (pendingRows + pendingNumbers.size() >= MAX_PENDING || pendingBytes >= MAX_PENDING_BYTES) {
      overflowed = true;
      writePending();
    }
  }

  @Override
  public long longRowBytes() {
    return longRowBytes;
  }

  /** It asks before the limits are reached, since a flush within a batch waits for the lock. */
  @Override
  public boolean needsFlush() {
    return flushSoon
        || pendingRows + pendingNumbers.size() >= MAX_PENDING * 3 / 4
        || pendingBytes >= MAX_PENDING_BYTES / 2;
  }

  @Override
  public void flush() {
    Set<RowKey> flushed = new HashSet<>();
    pending.values().forEach(rows -> flushed.addAll(rows.keySet()));
    lastFlushed = overflowed ? null : flushed;
    overflowed = false;
    writePending();
  }

  private void writePending() {
    pending.forEach(
        (entity, rows) -> {
          writer(entity).write(rows.values());
          int entityId = program.codec(program.blueprint().entity(entity)).id();
          counts.ifPresent(table -> rows.values().forEach(row -> table.note(entityId, row)));
          rows.forEach((key, written) -> cache.put(key, Optional.of(written.row())));
          holders.onFlush(rows.values());
          Optional.ofNullable(keys.get(entity)).ifPresent(known -> known.onFlush(rows));
        });
    counts.ifPresent(RowCountTable::flush);
    if (!pendingNumbers.isEmpty()) {
      stored.sequences().write(pendingNumbers);
      numbers.putAll(pendingNumbers);
      pendingNumbers.clear();
    }
    pending.clear();

    members.onFlush();
    flushSoon = false;
    pendingRows = 0;
    pendingBytes = 0;
  }

  @Override
  public void applyToCache(LoggedEvent event) {
    keys.clear();
    if (event.payload() instanceof ActionJournal journal) {
      journal
          .numbers()
          .forEach((name, last) -> numbers.put(new Sequence(event.tenant(), name), last));
    } else if (event.payload() instanceof InstanceEvent) {
      // Migrated values are for a program that is not in force yet.
      new CacheOnlyRows(cache, program, event.tenant()).apply(event, applier);
      members.clear();
      program
          .codec(InstanceStream.of(event.stream()).entityId())
          .ifPresent(codec -> holders.onForeignWrite(codec.entity()));
    }
  }

  /** The values of a migration that this program does not build on. */
  @Override
  public boolean ignores(LogEntry entry) {
    if (!MIGRATED.contains(entry.type())) {
      return false;
    }
    String migration = StreamId.parse(entry.stream()).parts().get(0);
    return program.blueprint().entities().values().stream()
        .noneMatch(entity -> program.codec(entity).isFilledBy(migration));
  }

  @Override
  public void readAhead(List<LogEntry> entries) {
    load(
        entries.stream()
            .filter(entry -> CHANGES.contains(entry.type()))
            .map(entry -> InstanceStream.of(StreamId.parse(entry.stream()))));
  }

  /** Caches some instances, with a query for many of them in place of one for each. */
  public void load(Stream<InstanceStream> instances) {
    loader.load(instances.map(this::keyOf).flatMap(Optional::stream).toList());
  }

  /**
   * As {@link #load}, with the instances whose rollups these count towards.
   *
   * @param sql a connection that need not see what the last flush wrote
   */
  public void prefetch(Supplier<Collection<InstanceStream>> instances, Supplier<DSLContext> sql) {
    if (!loader.isWorthwhile()) {
      return;
    }
    List<RowKey> keys = new ArrayList<>();
    instances.get().forEach(instance -> keyOf(instance).ifPresent(keys::add));
    keys.removeIf(key -> !cache.knows(key) && idsOf(key).excludes(key));
    Set<RowKey> unseen = lastFlushed;
    loader.loadWithAncestors(
        keys,
        key ->
            !pending.getOrDefault(key.entity(), Map.of()).containsKey(key)
                && (unseen == null || !unseen.contains(key)),
        unseen == null ? stored::sql : sql);
    for (RowKey key : keys) {
      if (cache.knows(key) && cache.peek(key).isEmpty()) {
        idsOf(key).onRead();
      }
    }
  }

  private KeyFilter<RowKey> idsOf(RowKey key) {
    return keys(program.blueprint().entity(key.entity())).ids();
  }

  private Optional<RowKey> keyOf(InstanceStream instance) {
    return program
        .codec(instance.entityId())
        .map(codec -> new RowKey(instance.tenant(), codec.entity().name(), instance.id()));
  }

  /** Caches a row that has just been read from the tables. */
  public void cache(String tenant, Row row) {
    cache.put(new RowKey(tenant, row.entity().name(), row.id()), Optional.of(row));
  }

  /** For a walk in the order of ids: if an instance is not cached, caches some that follow it. */
  public void readAhead(String tenant, Entity entity, String id) {
    if (cache.peek(new RowKey(tenant, entity.name(), id)).isEmpty()) {
      EntityRowReader table = stored.table(entity);
      // A whole page of long rows would not fit the cache.
      table.page(tenant, id, 1 + table.pageRows() / 4).forEach(row -> cache(tenant, row));
    }
  }

  /** One tenant's instances, with every event applied so far. */
  public State state(String tenant) {
    return new TenantState(tenant);
  }

  private EntityRowWriter writer(String entity) {
    return writers.computeIfAbsent(entity, stored::newWriter);
  }

  private Map<RowKey, PendingRow> pending(Entity entity) {
    return pending.getOrDefault(entity.name(), Map.of());
  }

  private Optional<Row> current(Entity entity, RowKey key) {
    PendingRow unwritten = pending(entity).get(key);
    return unwritten != null
        ? Optional.of(unwritten.row())
        : cache.get(key, () -> read(entity, key));
  }

  private Optional<Row> read(Entity entity, RowKey key) {
    KeyFilter<RowKey> ids = keys(entity).ids();
    if (ids.excludes(key)) {
      return Optional.empty();
    }
    Optional<Row> row = stored.table(entity).find(key.tenant(), key.id());
    if (row.isEmpty()) {
      ids.onRead();
    }
    return row;
  }

  private TableKeys keys(Entity entity) {
    return keys.computeIfAbsent(
        entity.name(), first -> new TableKeys(stored.table(entity), stored.language(), lasting));
  }

  /** The rows that one event reads and replaces. A row that it puts without reading is new. */
  private final class EventRows implements RowStore {
    private final String tenant;
    private final Map<RowKey, Row> read = new HashMap<>();

    EventRows(String tenant) {
      this.tenant = tenant;
    }

    @Override
    public Optional<Row> find(Entity entity, String id) {
      var key = new RowKey(tenant, entity.name(), id);
      Optional<Row> found = current(entity, key);
      found.ifPresent(row -> read.put(key, row));
      return found;
    }

    @Override
    public Optional<Row> first(MemberOrder order, String parent) {
      Entity entity = program.blueprint().entity(order.entity());
      return state(tenant).members(entity, order, parent, null, 1).stream().findFirst();
    }

    @Override
    public void put(Row row) {
      var key = new RowKey(tenant, row.entity().name(), row.id());
      Map<RowKey, PendingRow> rows =
          pending.computeIfAbsent(key.entity(), entity -> new LinkedHashMap<>());
      PendingRow earlier = rows.get(key);
      var later = new PendingRow(tenant, earlier == null ? read.get(key) : earlier.stored(), row);
      rows.put(key, later);
      members.onPut(tenant, earlier == null ? later.stored() : earlier.row(), row);
      holders.onPut(key);
      pendingRows += earlier == null ? 1 : 0;
      EntityRowWriter writer = writer(key.entity());
      flushSoon |= !writer.isSureToBeAccepted(later);
      pendingBytes += writer.heapBytes(later) - (earlier == null ? 0 : writer.heapBytes(earlier));
      if (earlier == null && later.stored() != null) {
        longRowBytes += Projector.bytesIfLong(later.stored());
      }
    }
  }

  private final class TenantState implements State {
    private final String tenant;
    private final DecisionReads reads;

    TenantState(String tenant) {
      this.tenant = tenant;
      reads = new DecisionReads(stored, InstanceProjector.this::keys, tenant);
    }

    @Override
    public void expect(ExpectedReads expected) {
      reads.expect(expected);
    }

    @Override
    public Optional<Row> find(Entity entity, String id) {
      return current(entity, key(entity, id));
    }

    @Override
    public List<Row> referring(Entity entity, Field ref, String id, int limit) {
      Map<RowKey, PendingRow> unwritten = pending(entity);
      List<Row> rows = new ArrayList<>();
      long superseded = 0;
      for (PendingRow row : unwritten.values()) {
        if (row.tenant().equals(tenant)) {
          if (id.equals(row.row().get(ref))) {
            rows.add(row.row());
          }
          superseded += row.stored() != null && id.equals(row.stored().get(ref)) ? 1 : 0;
        }
      }
      List<Row> inTable = cachedReferrers(entity, ref, id).orElse(null);
      for (Row row :
          inTable != null ? inTable : reads.referring(entity, ref, id, limit + superseded)) {
        if (!unwritten.containsKey(key(entity, row.id()))) {
          rows.add(row);
        }
      }
      return rows.stream()
          .sorted(Comparator.comparingLong(Row::creationPosition))
          .limit(limit)
          .toList();
    }

    private Optional<List<Row>> cachedReferrers(Entity entity, Field ref, String id) {
      return keys(entity)
          .referrers(tenant, ref, id)
          .map(ids -> ids.stream().map(each -> cache.peek(key(entity, each))).toList())
          .filter(rows -> rows.stream().allMatch(Optional::isPresent))
          .map(rows -> rows.stream().flatMap(Optional::stream).toList());
    }

    @Override
    public List<Row> members(
        Entity entity, MemberOrder order, String parent, @Nullable Row after, int limit) {
      return stored
          .table(entity)
          .inPages(
              after,
              limit,
              (last, rows) ->
                  members.ids(tenant, order, parent, order.keyOrStart(last), rows).stream()
                      .map(id -> find(entity, id).orElseThrow())
                      .toList());
    }

    @Override
    public Optional<String> holder(Entity entity, UniqueKey key, String digest) {
      return holders.holder(tenant, entity, key, digest, reads);
    }

    @Override
    public Optional<String> lookUp(Entity entity, UniqueKey key, String digest) {
      flushSoon |= pendingRows > MAX_SCANNED;
      return holders.lookUp(tenant, entity, key, digest, reads);
    }

    @Override
    public long lastNumber(String name) {
      var sequence = new Sequence(tenant, name);
      Long unwritten = pendingNumbers.get(sequence);
      return unwritten != null ? unwritten : numbers.get(sequence, stored.sequences()::last);
    }

    @Override
    public LanguageVersion language() {
      return stored.language();
    }

    private RowKey key(Entity entity, String id) {
      return new RowKey(tenant, entity.name(), id);
    }
  }
}
