package dev.docket.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.effect.EffectEvent;
import dev.docket.effect.EffectState;
import dev.docket.effect.EffectStatus;
import dev.docket.effect.ReturnStatus;
import dev.docket.effect.Watches;
import dev.docket.instance.InstanceStream;
import dev.docket.json.Json;
import dev.docket.json.Sha256;
import dev.docket.log.LogEntry;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Bulk;
import dev.docket.readmodel.Bulk.Kind;
import dev.docket.readmodel.Bulk.Value;
import dev.docket.readmodel.Keeper;
import dev.docket.readmodel.Statements;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Applies effect events to the outbox table, and tells the writer which effects watch an instance.
 */
public final class OutboxKeeper implements Keeper {
  private static final int CACHED_EFFECTS = 2_000;
  private static final Value<Entry> ID = new Value<>("id", Kind.TEXT, Entry::id);
  private static final List<Value<Entry>> FIXED =
      List.of(
          ID,
          new Value<>("tenant", Kind.TEXT, Entry::tenant),
          new Value<>("position", Kind.INTEGER, Entry::position),
          new Value<>("instance", Kind.BYTES, entry -> digest(entry.instance())),
          new Value<>("adapter", Kind.TEXT, entry -> entry.state().plan().adapter()),
          new Value<>("target", Kind.TEXT, entry -> entry.state().plan().target()));
  private static final List<Value<Entry>> CHANGING =
      List.of(
          new Value<>("status", Kind.TEXT, entry -> entry.state().status().toString()),
          new Value<>(
              "refused", Kind.BOOLEAN, entry -> entry.state().returnIs(ReturnStatus.REFUSED)),
          new Value<>(
              "lane",
              Kind.TEXT,
              entry -> entry.state().dueAt() == null ? null : Lane.of(entry.state()).encode()),
          new Value<>("due_us", Kind.INTEGER, Entry::dueMicros),
          new Value<>(
              "watch_entity",
              Kind.INTEGER,
              entry ->
                  entry.state().watching() ? Long.valueOf(entry.state().plan().entity()) : null),
          new Value<>(
              "watch",
              Kind.BYTES,
              entry -> entry.state().watching() ? digest(entry.instance()) : null),
          new Value<>(
              "tried", Kind.BYTES, entry -> entry.isTried() ? digest(entry.instance()) : null),
          new Value<>("delivered", Kind.INTEGER, Entry::delivered),
          new Value<>("state", Kind.BYTES, entry -> Json.bytes(entry.state())),
          new Value<>("leased", Kind.BOOLEAN, entry -> entry.state().progress().tally().open()));

  private final DSLContext sql;
  private final String table;
  private final Bulk<Entry> insert;
  private final Bulk<Entry> update;
  private final Map<String, Entry> added = new LinkedHashMap<>();
  private final Map<String, Entry> changed = new LinkedHashMap<>();
  private final Cache<String, Entry> written =
      Caffeine.newBuilder().maximumSize(CACHED_EFFECTS).executor(Runnable::run).build();
  private final Map<InstanceStream, List<Watches.Watch>> addedWatches = new HashMap<>();

  /** Entities that have, or lately had, a watched instance. */
  private final Set<Integer> watchedEntities = new HashSet<>();

  private boolean watchedEntitiesRead;

  /** {@code position} and {@code delivered} are where it was planned and delivered. */
  private record Entry(
      String id, String tenant, long position, @Nullable Long delivered, EffectState state) {
    @Nullable Long dueMicros() {
      Instant dueAt = state.dueAt();
      return dueAt == null ? null : LogEntry.micros(dueAt);
    }

    boolean isTried() {
      return state.status() == EffectStatus.PENDING && state.progress().tally().begun() > 0;
    }

    InstanceStream instance() {
      return new InstanceStream(tenant, state.plan().entity(), state.plan().id());
    }
  }

  OutboxKeeper(DSLContext sql, String table) {
    this.sql = sql;
    this.table = table;
    insert = Bulk.insert(table, Stream.concat(FIXED.stream(), CHANGING.stream()).toList());
    update = Bulk.update(table, CHANGING, List.of(ID));
  }

  @Override
  public void apply(Recorded event) {
    String id = event.stream().parts().get(0);
    if (event.payload() instanceof EffectEvent.Planned plan) {
      var entry =
          new Entry(
              id,
              event.tenant(),
              event.position(),
              null,
              EffectState.of(plan, requireNonNull(event.metadata().record())));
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
              after));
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
  public void follow(Recorded event) {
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

  List<Watches.Watch> watches(InstanceStream instance) {
    if (!watchesAny() || !watchedEntities.contains(instance.entityId())) {
      return List.of();
    }
    List<Watches.Watch> watches =
        Statements.query(
            sql,
            "select id, state from "
                + table
                + " where watch_entity = ? and watch = ? order by position",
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
    return Statements.query(
        sql,
        "select watch_entity from "
            + table
            + " where watch_entity > ? order by watch_entity limit 1",
        row -> row.getInt(1),
        entity);
  }

  private Entry read(String id) {
    return Statements.query(
            sql,
            "select tenant, position, delivered, state from " + table + " where id = ?",
            row ->
                new Entry(
                    id,
                    row.getString(1),
                    row.getLong(2),
                    row.getObject(3, Long.class),
                    state(row.getBytes(4))),
            id)
        .get(0);
  }

  private static Watches.Watch watch(String id, EffectState state) {
    return new Watches.Watch(
        id, state.plan().generation(), state.plan().action(), state.plan().name());
  }

  private static byte[] digest(InstanceStream instance) {
    return Sha256.of(instance.streamId().encode().getBytes(UTF_8));
  }
}
