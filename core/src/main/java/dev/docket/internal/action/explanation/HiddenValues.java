package dev.docket.internal.action.explanation;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.QualifiedField;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which values a caller cannot know while their request's writes are applied in order. A
 * value is hidden if no projection shows it to them, or if it was written from a hidden value. A
 * null id stands for any instance of the entity.
 */
final class HiddenValues {
  static final String VERSION = "version";

  /** Stands for the field that a create or a delete writes by happening at all. */
  static final String EXISTENCE = "id";

  private final EffectiveBlueprint program;
  private final ReadAccess access;
  private final Set<InstanceKey> created = new HashSet<>();
  private final Set<QualifiedField> written = new HashSet<>();
  private final Map<QualifiedField, Set<@Nullable String>> tainted = new HashMap<>();
  private final Map<QualifiedField, Set<QualifiedField>> sources = new HashMap<>();
  private int changes;

  HiddenValues(EffectiveBlueprint program, ReadAccess access) {
    this.program = program;
    this.access = access;
  }

  /** Returns a counter that grows with each new fact, so that a caller can detect a fixed point. */
  int changes() {
    return changes;
  }

  /**
   * Notes a created instance. It holds only what the request writes, so it starts with no hidden
   * value.
   */
  void create(InstanceKey instance) {
    created.add(normalized(instance));
  }

  boolean isNew(InstanceKey instance) {
    return created.contains(normalized(instance));
  }

  void write(Entity entity, @Nullable String id, String field, boolean fromHidden) {
    var name = new QualifiedField(entity.name(), field);
    if (written.add(name)) {
      changes++;
    }
    if (fromHidden
        && tainted
            .computeIfAbsent(name, key -> new HashSet<>())
            .add(id == null ? null : UnicodeText.compose(id))) {
      changes++;
    }
  }

  /** Whether the caller cannot know which instances the entity has. */
  boolean hidesExistence(Entity entity) {
    return !access.shows(entity, null, EXISTENCE) || isTainted(entity, null, EXISTENCE);
  }

  boolean hides(Entity entity, @Nullable String id, String field) {
    return hides(entity, id, List.of(field));
  }

  /** Whether a path from an instance, through refs and collections, meets a hidden value. */
  boolean hides(Entity entity, @Nullable String id, List<String> path) {
    return hides(entity, id, path, false);
  }

  /**
   * {@code shown} is true if a projection of an earlier instance on the path shows the whole path.
   */
  private boolean hides(Entity entity, @Nullable String id, List<String> path, boolean shown) {
    if (path.isEmpty() || path.get(0).equals("id")) {
      return false;
    }
    String name = path.get(0);
    List<String> rest = path.subList(1, path.size());
    CollectionField collection = entity.collections().get(name);
    if (collection != null) {
      Entity member = program.entity(collection.of());
      return Stream.concat(
                  collection.selecting(), collection.sort().stream().map(Projection.Order::field))
              .anyMatch(read -> hides(member, null, read))
          || hides(member, null, rest);
    }
    boolean whole = shown || access.shows(entity, id, String.join(".", path));
    boolean isNew = id != null && isNew(new InstanceKey(entity.name(), id));
    if (isTainted(entity, id, name) || !(whole || isNew || access.shows(entity, id, name))) {
      return true;
    }
    Field field = entity.fields().get(name);
    if (field == null || rest.isEmpty() || !(field.type() instanceof FieldType.Ref ref)) {
      return field == null && !name.equals(VERSION);
    }
    Entity target = program.entity(ref.to());
    return written.contains(new QualifiedField(entity.name(), name))
        ? hides(target, null, rest)
        : hides(target, access.target(entity, id, field), rest, whole);
  }

  /** A computed field that the request changes reveals every field that it is computed from. */
  private boolean isTainted(Entity entity, @Nullable String id, String name) {
    Field field = entity.fields().get(name);
    if (field == null || field.isStored()) {
      Set<@Nullable String> ids =
          tainted.getOrDefault(new QualifiedField(entity.name(), name), Set.of());
      return !ids.isEmpty()
          && (id == null || ids.contains(null) || ids.contains(UnicodeText.compose(id)));
    }
    List<QualifiedField> all = List.copyOf(sourcesOf(new QualifiedField(entity.name(), name)));
    boolean own =
        all.stream().noneMatch(source -> field(source).computation() instanceof Computation.Rollup);
    return all.stream().anyMatch(written::contains)
        && all.stream()
            .filter(source -> field(source).isStored())
            .anyMatch(
                source -> hides(program.entity(source.entity()), own ? id : null, source.field()));
  }

  /** The field, and every field that it is computed from. */
  private Set<QualifiedField> sourcesOf(QualifiedField computed) {
    return sources.computeIfAbsent(
        computed,
        key -> {
          Set<QualifiedField> found = new HashSet<>();
          collect(key, found);
          return found;
        });
  }

  private void collect(QualifiedField name, Set<QualifiedField> found) {
    Entity entity = program.entity(name.entity());
    if (!entity.fields().containsKey(name.field()) || !found.add(name)) {
      return;
    }
    Computation computation = field(name).computation();
    if (computation instanceof Computation.Derive derive) {
      namesIn(derive.expression())
          .forEach(read -> collect(new QualifiedField(entity.name(), read), found));
    } else if (computation instanceof Computation.Rounded rounded) {
      collect(new QualifiedField(entity.name(), rounded.field()), found);
    } else if (computation instanceof Computation.Rollup rollup) {
      CollectionField members = entity.collection(rollup.collection());
      Stream.concat(members.selecting(), rollup.reads())
          .forEach(read -> collect(new QualifiedField(members.of(), read), found));
    }
  }

  /** A computed field's expression reads one instance, and constants. */
  private static Stream<String> namesIn(@Nullable Expression expression) {
    return Stream.ofNullable(expression)
        .flatMap(present -> present.paths().stream())
        .map(path -> path.split("\\.", -1))
        .filter(steps -> steps.length > 1 && !Set.of("config", "params").contains(steps[0]))
        .map(steps -> steps[1]);
  }

  /** Normalizes the id, since two Unicode spellings of an id name the same instance. */
  static InstanceKey normalized(InstanceKey instance) {
    return new InstanceKey(instance.entity(), UnicodeText.compose(instance.id()));
  }

  private Field field(QualifiedField name) {
    return program.entity(name.entity()).field(name.field());
  }
}
