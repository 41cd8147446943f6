package dev.docket.internal.blueprint.model;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.blueprint.expression.Expression;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which projections a change to an entity can alter: its own, and all that reach it through a ref
 * path, a {@code where}, a count or a sum, however many steps away. Projections are named {@code
 * module.entity.projection}.
 */
public final class InvalidationIndex {
  /** By identity, and only while something else holds the program. */
  private static final Cache<EffectiveBlueprint, InvalidationIndex> COMPILED =
      Caffeine.newBuilder().weakKeys().build();

  private final Map<String, Set<String>> projectionsByEntity = new HashMap<>();
  private final Map<String, Set<String>> entitiesByProjection = new HashMap<>();

  private InvalidationIndex(EffectiveBlueprint program) {
    for (Entity entity : program.entities().values()) {
      for (Projection projection : entity.projections().values()) {
        String name = entity.name() + "." + projection.name();
        Set<String> sources = new DependencyWalker(program).sources(entity, projection);
        entitiesByProjection.put(name, Collections.unmodifiableSet(sources));
        sources.forEach(
            source ->
                projectionsByEntity.computeIfAbsent(source, key -> new TreeSet<>()).add(name));
      }
    }
  }

  /** The program's index, compiled on first use. */
  public static InvalidationIndex of(EffectiveBlueprint program) {
    return COMPILED.get(program, InvalidationIndex::new);
  }

  /**
   * The projections whose answers may differ once an action has written an instance of the entity.
   */
  public Set<String> affectedBy(String entityName) {
    return Collections.unmodifiableSet(projectionsByEntity.getOrDefault(entityName, Set.of()));
  }

  /** The other direction: the entities that a projection's answers depend on. */
  public Set<String> sourcesOf(String entityName, String projection) {
    return entitiesByProjection.getOrDefault(entityName + "." + projection, Set.of());
  }

  /** Collects the entities that one projection reads. */
  private static final class DependencyWalker {
    private final EffectiveBlueprint program;
    private final Set<String> entities = new TreeSet<>();
    private final Set<QualifiedField> visited = new HashSet<>();

    DependencyWalker(EffectiveBlueprint program) {
      this.program = program;
    }

    Set<String> sources(Entity entity, Projection projection) {
      entities.add(entity.name());
      Stream.of(
              projection.fields().stream(),
              projection.search().stream(),
              projection.sort().stream().map(Projection.Order::field),
              Stream.ofNullable(projection.report()).flatMap(report -> report.paths().stream()),
              paths(projection.where()))
          .flatMap(paths -> paths)
          .forEach(path -> follow(entity, path));
      return entities;
    }

    private static Stream<String> paths(@Nullable RowFilter filter) {
      if (filter instanceof RowFilter.And and) {
        return Stream.concat(paths(and.left()), paths(and.right()));
      }
      if (filter instanceof RowFilter.Or or) {
        return Stream.concat(paths(or.left()), paths(or.right()));
      }
      if (filter instanceof RowFilter.Not not) {
        return paths(not.inner());
      }
      if (filter instanceof RowFilter.Compare compare) {
        return Stream.of(compare.left(), compare.right())
            .flatMap(
                operand ->
                    operand instanceof RowFilter.Column column
                        ? Stream.of(column.path())
                        : Stream.empty());
      }
      return filter instanceof RowFilter.Has has ? Stream.of(has.path()) : Stream.empty();
    }

    private void follow(Entity entity, String path) {
      entities.add(entity.name());
      String[] parts = path.split("\\.", 2);
      Field field = entity.fields().get(parts[0]);
      if (field == null) {
        return;
      }
      if (visited.add(new QualifiedField(entity.name(), field.name()))) {
        followComputation(entity, field.computation());
      }
      if (parts.length > 1 && field.type() instanceof FieldType.Ref ref) {
        follow(program.entity(ref.to()), parts[1]);
      }
    }

    private void followComputation(Entity entity, @Nullable Computation computation) {
      if (computation instanceof Computation.Derive derive) {
        followOwnFields(entity, derive.expression(), "self");
      } else if (computation instanceof Computation.Rounded rounded) {
        follow(entity, rounded.field());
      } else if (computation instanceof Computation.Rollup rollup) {
        CollectionField collection = entity.collection(rollup.collection());
        Entity member = program.entity(collection.of());
        follow(member, collection.by());
        collection.tested().forEach(name -> follow(member, name));
        if (rollup.field() != null) {
          follow(member, rollup.field());
        }
        if (rollup.where() != null) {
          followOwnFields(member, rollup.where(), "item");
        }
      }
    }

    private void followOwnFields(Entity entity, Expression expression, String variable) {
      for (String path : expression.paths()) {
        String[] parts = path.split("\\.", 3);
        if (parts[0].equals(variable)) {
          // An instance that is handed on whole may have any of its fields read.
          (parts.length > 1 ? Set.of(parts[1]) : entity.fields().keySet())
              .forEach(name -> follow(entity, name));
        }
      }
    }
  }
}
