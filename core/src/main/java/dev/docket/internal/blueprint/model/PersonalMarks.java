package dev.docket.internal.blueprint.model;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Says which of a program's values are personal, and whose. A subject is given as the name of the
 * ref that holds its id, or as {@link #SELF}.
 */
public final class PersonalMarks {
  /** The subject of {@code personal: true}: the instance itself. */
  public static final String SELF = "id";

  static final PersonalMarks NONE = new PersonalMarks(Map.of(), Declared.NONE);

  private final Map<String, Entity> entities;
  private final Declared declared;
  private final Map<QualifiedField, Set<String>> byField = new HashMap<>();

  /** The subjects of frozen fields, which an import takes as inputs, by token. */
  private final Map<String, Set<String>> frozen = new HashMap<>();

  /**
   * What a program says under {@code personal}.
   *
   * @param values the subjects of stored fields and inputs, by token
   * @param retired the subjects of retired fields, by {@code module.entity.field}
   * @param keptEvidence the tokens of the evidence that no erasure removes
   */
  public record Declared(
      Map<String, Set<String>> values, Map<String, Set<String>> retired, Set<String> keptEvidence) {
    static final Declared NONE = new Declared(Map.of(), Map.of(), Set.of());
  }

  public PersonalMarks(Map<String, Entity> entities, Declared declared) {
    this.entities = entities;
    this.declared = declared;
    if (!declared.values().isEmpty()) {
      entities.values().forEach(entity -> entity.slots().forEach(field -> resolve(entity, field)));
    }
  }

  public Declared declared() {
    return declared;
  }

  /** Empty unless the field is personal. A computed field has the subjects of what it reads. */
  public Set<String> subjects(Entity entity, Field field) {
    return byField.getOrDefault(new QualifiedField(entity.name(), field.name()), Set.of());
  }

  /**
   * Whether a path from an instance, through refs and collections, ends at a personal field, or
   * passes a collection whose {@code where} reads one.
   */
  public boolean isPersonal(Entity entity, List<String> path) {
    if (path.isEmpty()) {
      return false;
    }
    CollectionField collection = entity.collections().get(path.get(0));
    if (collection != null
        && collection
            .conditions()
            .anyMatch(
                name -> isPersonal(requireNonNull(entities.get(collection.of())), List.of(name)))) {
      return true;
    }
    Field field = entity.fields().get(path.get(0));
    String next =
        collection != null
            ? collection.of()
            : field != null && field.type() instanceof FieldType.Ref ref ? ref.to() : null;
    return next != null
        ? isPersonal(requireNonNull(entities.get(next)), path.subList(1, path.size()))
        : field != null && !subjects(entity, field).isEmpty();
  }

  /** Empty unless the input, or the field that it stands for, is marked. */
  public Set<String> subjects(Input input) {
    return declared
        .values()
        .getOrDefault(input.token(), frozen.getOrDefault(input.token(), Set.of()));
  }

  /** The subjects of the members' values that a count or a sum reads, as the members name them. */
  public Set<String> memberSubjects(Entity entity, Computation.Rollup rollup) {
    Entity member = requireNonNull(entities.get(entity.collection(rollup.collection()).of()));
    return resolveAll(member, rollup.reads());
  }

  /**
   * Whether the row is as an erasure leaves it, for one of the field's subjects: a required value
   * of that subject is absent, or all are. A row bears no other sign of an erasure.
   */
  public boolean looksErased(Row row, Field field) {
    for (String subject : subjects(row.entity(), field)) {
      List<Field> stored =
          row.entity().slots().stream()
              .filter(each -> each.isStored() && subjects(row.entity(), each).contains(subject))
              .toList();
      if (stored.stream().allMatch(each -> row.get(each) == null)
          || stored.stream().anyMatch(each -> each.required() && row.get(each) == null)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String toString() {
    return declared.toString();
  }

  private Set<String> resolve(Entity entity, Field field) {
    var name = new QualifiedField(entity.name(), field.name());
    Set<String> subjects = byField.get(name);
    if (subjects != null) {
      return subjects;
    }
    if (field.computation() instanceof Computation.Derive derive) {
      subjects = resolveAll(entity, fieldsRead(derive.expression(), "self"));
    } else if (field.computation() instanceof Computation.Rounded rounded) {
      subjects = resolve(entity, entity.field(rounded.field()));
    } else if (field.computation() instanceof Computation.Rollup rollup) {
      String parent = entity.collection(rollup.collection()).by();
      subjects = memberSubjects(entity, rollup).contains(parent) ? Set.of(SELF) : Set.of();
    } else if (field.computation() instanceof Computation.Membership membership) {
      subjects = resolveAll(entity, membership.reads());
    } else if (field.hidden()) {
      subjects =
          resolveAll(
              entity,
              entity.slots().stream()
                  .filter(
                      owner -> owner.freeze() != null && owner.freeze().kept().equals(field.name()))
                  .map(Field::name));
    } else {
      subjects = declared.values().getOrDefault(field.token(), Set.of());
    }
    byField.put(name, subjects);
    if (field.freeze() != null) {
      frozen.put(field.token(), subjects);
    }
    return subjects;
  }

  private Set<String> resolveAll(Entity entity, Stream<String> names) {
    Set<String> subjects = new TreeSet<>();
    names
        .flatMap(name -> Stream.ofNullable(entity.fields().get(name)))
        .forEach(field -> subjects.addAll(resolve(entity, field)));
    return Collections.unmodifiableSet(subjects);
  }

  private static Stream<String> fieldsRead(@Nullable Expression expression, String variable) {
    return expression == null
        ? Stream.empty()
        : expression.pathsFrom(variable).stream().map(path -> path.get(0));
  }
}
