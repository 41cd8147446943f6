package dev.docket.internal.projection.instance;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.instance.InstanceEventApplier;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.state.RowStore;
import dev.docket.internal.action.state.State;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.table.TableShape;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Instances on the heap, with an index for each kind of read that a decision makes. Not
 * thread-safe.
 */
final class InMemoryInstances {
  private static final int INDEX_ENTRY_BYTES = 200;

  private final Map<String, Tenant> tenants = new HashMap<>();
  private final LanguageVersion language;
  private final InstanceEventApplier applier;
  private long bytes;

  private record ReferenceKey(String entity, String field, String id) {}

  private record Unique(String key, String digest) {}

  private record Parent(String order, String id) {}

  InMemoryInstances(Program program, LanguageVersion language) {
    this.language = language;
    applier = new InstanceEventApplier(program, language);
  }

  /** About how much of the heap is taken. */
  long bytes() {
    return bytes;
  }

  void apply(LoggedEvent event) {
    Tenant tenant = tenant(event.tenant());
    if (event.payload() instanceof ActionJournal journal) {
      for (var last : journal.numbers().entrySet()) {
        if (tenant.numbers.put(last.getKey(), last.getValue()) == null) {
          bytes += INDEX_ENTRY_BYTES + last.getKey().length();
        }
      }
    } else {
      applier.apply(event, tenant);
    }
  }

  State state(String tenant) {
    return tenant(tenant);
  }

  /**
   * The same instances under a program of the same {@link TableShape}, whose names and slots may
   * differ.
   */
  InMemoryInstances migratedTo(Program from, Program to) {
    var next = new InMemoryInstances(to, language);
    tenants.forEach(
        (name, tenant) -> {
          Tenant migrated = next.tenant(name);
          migrated.numbers.putAll(tenant.numbers);
          for (Row row : tenant.rows.values()) {
            EntityCodec was = from.codec(row.entity());
            EntityCodec is = to.codec(was.id()).orElseThrow();
            @Nullable Object[] values = is.read(was.write(row, field -> true), is.backfills());
            migrated.put(
                new Row(
                    is.entity(),
                    row.id(),
                    row.version(),
                    row.creationPosition(),
                    row.deleted(),
                    values));
          }
        });
    return next;
  }

  private Tenant tenant(String name) {
    return tenants.computeIfAbsent(name, absent -> new Tenant());
  }

  private final class Tenant implements RowStore, State {
    final Map<InstanceKey, Row> rows = new HashMap<>();
    final Map<String, Long> numbers = new HashMap<>();

    /** The ids of the referring instances, oldest first. */
    final Map<ReferenceKey, NavigableMap<Long, String>> referrers = new HashMap<>();

    /** Several instances may hold one value, if they did so before the key was declared. */
    final Map<Unique, NavigableMap<Long, String>> holders = new HashMap<>();

    final Map<Parent, NavigableMap<String, String>> members = new HashMap<>();

    Tenant() {
      bytes += RowCache.ENTRY_BYTES;
    }

    @Override
    public Optional<Row> find(Entity entity, String id) {
      return Optional.ofNullable(rows.get(new InstanceKey(entity.name(), id)));
    }

    @Override
    public List<Row> referring(Entity entity, Field ref, String id, int limit) {
      return ids(referrers, new ReferenceKey(entity.name(), ref.name(), id))
          .limit(limit)
          .map(member -> find(entity, member).orElseThrow())
          .toList();
    }

    @Override
    public List<Row> members(
        Entity entity, MemberOrder order, String parent, @Nullable Row after, int limit) {
      return following(order, parent, order.keyOrStart(after)).limit(limit).toList();
    }

    @Override
    public Optional<Row> first(MemberOrder order, String parent) {
      return following(order, parent, MemberOrder.START).findFirst();
    }

    /** A stream of a sub-map's values would count them first. */
    private Stream<Row> following(MemberOrder order, String parent, String after) {
      NavigableMap<String, String> ids =
          members.getOrDefault(new Parent(order.token(), parent), Collections.emptyNavigableMap());
      return Stream.iterate(
              ids.higherEntry(after), Objects::nonNull, last -> ids.higherEntry(last.getKey()))
          .map(
              member ->
                  requireNonNull(rows.get(new InstanceKey(order.entity(), member.getValue()))));
    }

    @Override
    public Optional<String> holder(Entity entity, UniqueKey key, String digest) {
      return ids(holders, new Unique(key.token(), digest)).findFirst();
    }

    @Override
    public long lastNumber(String sequence) {
      return numbers.getOrDefault(sequence, 0L);
    }

    @Override
    public void put(Row row) {
      Row old = rows.put(row.key(), row);
      bytes += row.heapBytes() + (old == null ? RowCache.ENTRY_BYTES : -old.heapBytes());
      Entity entity = row.entity();
      for (Field field : entity.slots()) {
        if (field.type() instanceof FieldType.Ref && differs(old, row, field)) {
          reindex(
              referrers,
              old,
              row,
              Row::creationPosition,
              any ->
                  any.get(field) instanceof String id
                      ? new ReferenceKey(entity.name(), field.name(), id)
                      : null);
        }
      }
      for (UniqueKey key : entity.uniqueKeys()) {
        if (key.fields().stream().anyMatch(name -> differs(old, row, entity.field(name)))) {
          reindex(holders, old, row, Row::creationPosition, any -> unique(any, key));
        }
      }
      for (MemberOrder order : entity.orders()) {
        if (order.fields().stream().anyMatch(name -> differs(old, row, entity.field(name)))) {
          reindex(members, old, row, order::key, any -> parent(any, order));
        }
      }
    }
  }

  private <K, P> void reindex(
      Map<K, NavigableMap<P, String>> index,
      @Nullable Row old,
      Row row,
      Function<Row, P> placeOf,
      Function<Row, @Nullable K> keyOf) {
    K left = old == null ? null : keyOf.apply(old);
    if (left != null) {
      NavigableMap<P, String> others = requireNonNull(index.get(left));
      others.remove(placeOf.apply(requireNonNull(old)));
      if (others.isEmpty()) {
        index.remove(left);
      }
      bytes -= INDEX_ENTRY_BYTES;
    }
    K joined = keyOf.apply(row);
    if (joined != null) {
      index.computeIfAbsent(joined, absent -> new TreeMap<>()).put(placeOf.apply(row), row.id());
      bytes += INDEX_ENTRY_BYTES;
    }
  }

  private static <K> Stream<String> ids(Map<K, NavigableMap<Long, String>> index, K key) {
    return index.getOrDefault(key, Collections.emptyNavigableMap()).values().stream();
  }

  private static boolean differs(@Nullable Row old, Row row, Field field) {
    return !Objects.equals(old == null ? null : old.get(field), row.get(field));
  }

  private static @Nullable Parent parent(Row row, MemberOrder order) {
    String id = order.parentOf(row);
    return id == null ? null : new Parent(order.token(), id);
  }

  private @Nullable Unique unique(Row row, UniqueKey key) {
    String digest = UniqueKeyDigest.digest(row, key, language);
    return digest == null ? null : new Unique(key.token(), digest);
  }
}
