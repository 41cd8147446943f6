package dev.docket.internal.projection.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.effect.EffectStatus;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.effect.EffectEvent;
import dev.docket.internal.effect.EffectReference;
import dev.docket.internal.effect.EffectState;
import dev.docket.internal.effect.ReturnStatus;
import dev.docket.internal.effect.WatchedEffects;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.sql.BulkWrite;
import dev.docket.internal.projection.sql.BulkWrite.ColumnBinding;
import dev.docket.internal.projection.sql.BulkWrite.SqlType;
import dev.docket.internal.projection.sql.JdbcStatements;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Applies effect events to the outbox table, and tells the writer which effects watch an instance.
 */
public final class OutboxProjector implements Projector {
  private static final int CACHED_EFFECTS = 2_000;
  private static final Duration MAX_CLOCK_SKEW = Duration.ofSeconds(5);
  private static final ColumnBinding<Entry> ID = SqlType.TEXT.column("id", Entry::id);
  private static final List<ColumnBinding<Entry>> FIXED =
      List.of(
          ID,
          SqlType.TEXT.column("tenant", Entry::tenant),
          SqlType.INTEGER.column("position", Entry::position),
          SqlType.BYTES.column("instance", entry -> digest(entry.instance())),
          SqlType.TEXT.column("adapter", entry -> entry.state().plan().adapter()),
          SqlType.TEXT.column("target", entry -> entry.state().plan().target()));
  private static final List<ColumnBinding<Entry>> CHANGING =
      List.of(
          SqlType.TEXT.column("status", entry -> entry.state().status().toString()),
          SqlType.BOOLEAN.column("refused", entry -> entry.state().returnIs(ReturnStatus.REFUSED)),
          SqlType.TEXT.column(
              "lane",
              entry ->
                  entry.state().dueAt() == null ? null : DeliveryLane.of(entry.state()).encode()),
          SqlType.INTEGER.column("due_us", Entry::dueMicros),
          SqlType.INTEGER.column(
              "watch_entity",
              entry ->
                  entry.state().watching() ? Long.valueOf(entry.state().plan().entity()) : null),
          SqlType.BYTES.column(
              "watch", entry -> entry.state().watching() ? digest(entry.instance()) : null),
          SqlType.BYTES.column("tried", entry -> entry.isTried() ? digest(entry.instance()) : null),
          SqlType.INTEGER.column("delivered", Entry::delivered),
          SqlType.BYTES.column("state", entry -> Json.bytes(entry.state())),
          SqlType.BOOLEAN.column("leased", entry -> entry.state().progress().tally().open()));

  private final DSLContext sql;
  private final String table;
  private final BulkWrite<Entry> insert;
  private final BulkWrite<Entry> update;
  private final Map<String, Entry> added = new LinkedHashMap<>();
  private final Map<String, Entry> changed = new LinkedHashMap<>();
  private final Cache<String, Entry> written =
      Caffeine.newBuilder().maximumSize(CACHED_EFFECTS).executor(Runnable::run).build();
  private final Map<InstanceStream, List<WatchedEffects.WatchedEffect>> addedWatches =
      new HashMap<>();

  /** Entities that have, or lately had, a watched instance. */
  private final Set<Integer> watchedEntities = new HashSet<>();

  private boolean watchedEntitiesRead;

  /**
   * {@code position} and {@code delivered} are where it was planned and delivered.
   *
   * @param loggedAt the log's time for its plan, until something else happens to it
   */
  private record Entry(
      String id,
      String tenant,
      long position,
      @Nullable Long delivered,
      EffectState state,
      @Nullable Instant loggedAt) {
    /**
     * An effect that is due at once takes the log's time, which never falls. Its node's own could
     * put it before an effect that a node with a faster clock planned earlier.
     */
    @Nullable Long dueMicros() {
      Instant dueAt = state.dueAt();
      if (dueAt == null) {
        return null;
      }
      boolean atOnce =
          loggedAt != null
              && loggedAt.isAfter(dueAt)
              && loggedAt.isBefore(dueAt.plus(MAX_CLOCK_SKEW));
      return LogEntry.micros(atOnce ? requireNonNull(loggedAt) : dueAt);
    }

    boolean isTried() {
      return state.status() == EffectStatus.PENDING && state.progress().tally().begun() > 0;
    }

    InstanceStream instance() {
      return new InstanceStream(tenant, state.plan().entity(), state.plan().id());
    }
  }

  OutboxProjector(DSLContext sql, String table, Set<String> absentColumns) {
    this.sql = sql;
    this.table = table;
    Predicate<ColumnBinding<Entry>> present = binding -> !absentColumns.contains(binding.column());
    insert =
        BulkWrite.insert(
            table, Stream.concat(FIXED.stream(), CHANGING.stream()).filter(present).toList());
    update = BulkWrite.update(table, CHANGING.stream().filter(present).toList(), List.of(ID));
  }

  @Override
  public void apply(LoggedEvent event) {
    String id = event.stream().parts().get(0);
    if (event.payload() instanceof EffectEvent.Planned plan) {
      EffectState planned = EffectState.of(plan, requireNonNull(event.metadata().record()));
      var entry = new Entry(id, event.tenant(), event.position(), null, planned, event.time());
      added.put(id, entry);
      if (plan.watched()) {
        watchedEntities.add(plan.entity());
        addedWatches
            .computeIfAbsent(entry.instance(), key -> new ArrayList<>())
            .add(watch(id, entry.state()));
      }
    } else {
      Map<String, Entry> waiting = added.containsKey(id) ? added : changed;
      Entry before = waiting.containsKey(id) ? waiting.get(id) : written.get(id, this::read);
      EffectState after = before.state().after((EffectEvent) event.payload());
      boolean delivers =
          event.payload() instanceof EffectEvent.Delivered
              && after.status() == EffectStatus.DELIVERED;
      waiting.put(
          id,
          new Entry(
              id,
              before.tenant(),
              before.position(),
              delivers ? (Long) event.position() : before.delivered(),
              after,
              null));
    }
    if (added.size() + changed.size() >= LogReader.PAGE) {
      flush();
    }
  }

  @Override
  public void flush() {
    if (added.isEmpty() && changed.isEmpty()) {
      return;
    }
    insert.write(sql, added.values());
    update.write(sql, changed.values());
    written.putAll(added);
    written.putAll(changed);
    added.clear();
    changed.clear();
    addedWatches.clear();
  }

  @Override
  public void applyToCache(LoggedEvent event) {
    written.invalidate(event.stream().parts().get(0));
    if (event.payload() instanceof EffectEvent.Planned plan && plan.watched()) {
      watchedEntities.add(plan.entity());
    }
  }

  boolean watchesAny() {
    if (!watchedEntitiesRead) {
      // One step of the index for each entity, however many timers there are.
      for (List<Integer> next = entityAfter(0); !next.isEmpty(); next = entityAfter(next.get(0))) {
        watchedEntities.add(next.get(0));
      }
      watchedEntitiesRead = true;
    }
    return !watchedEntities.isEmpty();
  }

  List<WatchedEffects.WatchedEffect> watches(InstanceStream instance) {
    if (!watchesAny() || !watchedEntities.contains(instance.entityId())) {
      return List.of();
    }
    String select =
        "select id, state from "
            + table
            + " where watch_entity = ? and watch = ? order by position";
    List<WatchedEffects.WatchedEffect> watches =
        JdbcStatements.query(
            sql,
            select,
            row -> watch(row.getString(1), state(row.getBytes(2))),
            instance.entityId(),
            digest(instance));
    watches.addAll(addedWatches.getOrDefault(instance, List.of()));
    return watches;
  }

  static EffectState state(byte[] stored) {
    return Json.MAPPER.readValue(stored, EffectState.class);
  }

  private List<Integer> entityAfter(int entity) {
    String select =
        "select watch_entity from %s where watch_entity > ? order by watch_entity limit 1";
    return JdbcStatements.query(sql, select.formatted(table), row -> row.getInt(1), entity);
  }

  private Entry read(String id) {
    return JdbcStatements.query(
            sql,
            "select tenant, position, delivered, state from " + table + " where id = ?",
            row ->
                new Entry(
                    id,
                    row.getString(1),
                    row.getLong(2),
                    row.getObject(3, Long.class),
                    state(row.getBytes(4)),
                    null),
            id)
        .get(0);
  }

  private static WatchedEffects.WatchedEffect watch(String id, EffectState state) {
    return new WatchedEffects.WatchedEffect(id, EffectReference.of(state.plan()));
  }

  private static byte[] digest(InstanceStream instance) {
    return Sha256.of(instance.streamId().encode().getBytes(UTF_8));
  }
}
