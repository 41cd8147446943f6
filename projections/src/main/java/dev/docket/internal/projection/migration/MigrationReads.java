package dev.docket.internal.projection.migration;

import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.FieldMigration;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.SchemaEvolution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code migrate} expressions read through refs and collections. When such a value changes
 * during the backfill, this finds the instances that must be migrated again.
 */
final class MigrationReads {
  /** With more readers than this, it is as quick to migrate every instance again. */
  private static final int MAX_READERS = 5_000;

  private final Program program;
  private final List<Read> reads = new ArrayList<>();

  /**
   * A step from an instance of one entity to one of another.
   *
   * @param ref the field of {@code from} that names the other or, for a collection, the reverse
   */
  private record Hop(Entity from, Field ref, boolean collection) {}

  /**
   * A value at the end of some hops.
   *
   * @param field null for a version or a collection's membership, which no one field shows
   */
  private record Read(List<Hop> hops, int entity, @Nullable Field field) {}

  MigrationReads(SchemaEvolution evolution) {
    program = evolution.current();
    evolution
        .migrations()
        .forEach(
            (entity, migrations) ->
                migrations.forEach(
                    migration -> {
                      if (migration instanceof FieldMigration.Evaluated evaluated) {
                        evaluated
                            .expression()
                            .pathsFrom("old")
                            .forEach(
                                path -> follow(program.codec(entity).orElseThrow().entity(), path));
                      }
                    }));
  }

  /** The rows of those instances that an expression may reach, to compare with their later ones. */
  Map<InstanceStream, Row> remember(Set<InstanceStream> instances, LiveInstances old) {
    Map<InstanceStream, Row> rows = new HashMap<>();
    List<InstanceStream> reachable =
        instances.stream()
            .filter(
                instance -> reads.stream().anyMatch(read -> read.entity() == instance.entityId()))
            .toList();
    old.load(reachable);
    reachable.forEach(instance -> old.find(instance).ifPresent(row -> rows.put(instance, row)));
    return rows;
  }

  /** The instances that read a value which has changed. Empty if there are too many to list. */
  Optional<Set<InstanceStream>> readers(
      Set<InstanceStream> touched, Map<InstanceStream, Row> before, LiveInstances old) {
    Set<InstanceStream> readers = new LinkedHashSet<>();
    for (Read read : reads) {
      Set<InstanceStream> reached =
          touched.stream()
              .filter(
                  instance ->
                      instance.entityId() == read.entity()
                          && changed(read, before.get(instance), old.find(instance).orElse(null)))
              .collect(Collectors.toSet());
      for (int index = read.hops().size() - 1; index >= 0; index--) {
        Set<InstanceStream> earlier = new HashSet<>();
        for (InstanceStream instance : reached) {
          stepBack(read.hops().get(index), instance, old).forEach(earlier::add);
          if (earlier.size() > MAX_READERS) {
            return Optional.empty();
          }
        }
        reached = earlier;
      }
      readers.addAll(reached);
    }
    return Optional.of(readers);
  }

  private static boolean changed(Read read, @Nullable Row before, @Nullable Row after) {
    Field field = read.field();
    return field == null
        || before == null
        || after == null
        || !Objects.equals(before.get(field), after.get(field));
  }

  private Stream<InstanceStream> stepBack(Hop hop, InstanceStream instance, LiveInstances old) {
    Stream<String> ids =
        hop.collection()
            ? old.find(instance).map(member -> (String) member.get(hop.ref())).stream()
            : old
                .tables()
                .state(instance.tenant())
                .referring(hop.from(), hop.ref(), instance.id(), MAX_READERS + 1)
                .stream()
                .map(Row::id);
    return ids.map(id -> new InstanceStream(instance.tenant(), program.codec(hop.from()).id(), id));
  }

  private void follow(Entity start, List<String> path) {
    List<Hop> hops = new ArrayList<>();
    Entity entity = start;
    for (String name : path) {
      Field field = entity.fields().get(name);
      if (!hops.isEmpty() && !name.equals("id")) {
        reads.add(new Read(List.copyOf(hops), program.codec(entity).id(), field));
      }
      CollectionField collection = entity.collections().get(name);
      if (collection != null) {
        Entity member = program.blueprint().entity(collection.of());
        hops.add(new Hop(entity, member.field(collection.by()), true));
        entity = member;
        if (collection.order() != null) {
          reads.add(new Read(List.copyOf(hops), program.codec(member).id(), null));
        }
      } else if (field != null && field.type() instanceof FieldType.Ref ref) {
        hops.add(new Hop(entity, field, false));
        entity = program.blueprint().entity(ref.to());
      } else {
        return;
      }
    }
  }
}
