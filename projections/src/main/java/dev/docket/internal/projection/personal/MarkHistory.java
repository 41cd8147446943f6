package dev.docket.internal.projection.personal;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.PersonalMarks;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.FieldLineage;
import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.deployment.MigrationCompiler;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Applies today's {@code personal} marks to the programs of every generation. A field has the mark
 * of what it has become, and a retired one the last that it was given. A subject is identified by
 * the id of the ref that names it, or by {@link #SELF}.
 */
final class MarkHistory {
  static final int SELF = 0;

  /** Before its id, this stands for a ref that an earlier program lacks. */
  private static final String LATER_REF = "#";

  final RefRoutes routes = new RefRoutes();
  private final LongFunction<Program> programs;
  private final Program today;

  /** All the ids of one field share one set. */
  private final Map<Integer, Set<Integer>> subjectsByField = new HashMap<>();

  private final Set<Set<Integer>> marksOfToday = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Integer, Integer> latestIds = new HashMap<>();
  private final Map<Integer, Integer> refTargets = new HashMap<>();
  private final Map<Integer, Map<String, Set<Integer>>> storedByEntity = new HashMap<>();
  private final Map<Integer, Set<Integer>> subjectsByEntity = new HashMap<>();
  private final Map<String, JsonNode> backfills = new HashMap<>();
  private final Set<String> migrations = new HashSet<>();
  private final Set<Integer> migratedFields = new HashSet<>();
  private final Cache<Long, Marked> generations =
      Caffeine.newBuilder().maximumSize(16).executor(Runnable::run).build();

  /** A program with today's marks in place of its own. */
  final class Marked {
    final Program program;
    final PersonalMarks marks;

    private Marked(Program program) {
      this.program = program;
      marks = new PersonalMarks(program.blueprint().entities(), declare(program));
    }

    List<Integer> subjects(Entity entity, Field field) {
      return marks.subjects(entity, field).stream()
          .map(name -> subject(entity, name).orElseThrow())
          .toList();
    }

    /** Empty if the name is that of an input alone. */
    Optional<Integer> subject(Entity entity, String name) {
      return subjectId(program, entity, name);
    }
  }

  MarkHistory(LongFunction<Program> programs, Program today) {
    this.programs = programs;
    this.today = today;
    Map<List<Object>, Set<Integer>> retired = new HashMap<>();
    Program later = null;
    for (long generation = today.generation(); generation > 0; generation--) {
      Program program = programs.apply(generation);
      readLayout(program);
      if (later != null) {
        inherit(FieldLineage.between(program, later));
      }
      for (Entity entity : program.blueprint().entities().values()) {
        readMarks(program, entity, retired);
      }
      if (later == null) {
        marksOfToday.addAll(subjectsByField.values());
      } else if (later.layout().restores() == null) {
        markMigrationSources(program, later);
      }
      later = program;
    }
    for (long generation = today.generation(); generation > 0; generation--) {
      index(at(generation));
      routes.add(at(generation), this::subjects);
    }
  }

  Marked at(long generation) {
    return generations.get(generation, key -> new Marked(programs.apply(generation)));
  }

  /** The subjects of each personal field that the entity ever stored, by its key in events. */
  Map<String, Set<Integer>> storedFields(int entity) {
    return storedByEntity.getOrDefault(entity, Map.of());
  }

  /** All the subjects whose values an instance of the entity, or a command to one, can hold. */
  Set<Integer> subjects(int entity) {
    return subjectsByEntity.getOrDefault(entity, Set.of());
  }

  int target(int ref) {
    return requireNonNull(refTargets.get(ref));
  }

  /** The id that these values give the ref, under any id that it has had. */
  @Nullable String named(int ref, JsonNode values) {
    for (Map.Entry<String, JsonNode> value : values.properties()) {
      if (value.getValue().isString() && latestId(Integer.parseInt(value.getKey())) == ref) {
        return value.getValue().stringValue();
      }
    }
    return null;
  }

  /** The value of a field on instances that are older than it. */
  @Nullable JsonNode backfill(String field) {
    return backfills.get(field);
  }

  boolean wentLive(String migration) {
    return migrations.contains(migration);
  }

  boolean wasMigrated(int ref) {
    return migratedFields.contains(ref);
  }

  private int latestId(int field) {
    return latestIds.getOrDefault(field, field);
  }

  private void readLayout(Program program) {
    for (IdLayout.EntityIds entity : program.layout().entities().values()) {
      for (IdLayout.FieldId field : entity.fields().values()) {
        field.formerIds().forEach(former -> latestIds.putIfAbsent(former, latestId(field.id())));
        if (field.backfill() != null) {
          backfills.put(Integer.toString(field.id()), field.backfill());
        }
        if (field.migration() != null) {
          migrations.add(field.migration());
          migratedFields.add(latestId(field.id()));
        }
      }
    }
  }

  private void inherit(FieldLineage lineage) {
    lineage
        .byEntity()
        .forEach(
            (entity, links) -> {
              EntityCodec earlier = lineage.earlier().codec(entity).orElseThrow();
              EntityCodec later = lineage.later().codec(entity).orElseThrow();
              links.forEach(
                  link ->
                      subjectsByField.putIfAbsent(
                          earlier.fieldId(link.was()),
                          subjectsByField.get(later.fieldId(link.is()))));
            });
  }

  /**
   * {@code retired} collects the marks of later programs' retired fields, by entity id and name.
   */
  private void readMarks(Program program, Entity entity, Map<List<Object>, Set<Integer>> retired) {
    EntityCodec codec = program.codec(entity);
    PersonalMarks own = program.blueprint().personal();
    for (Field field : entity.slots()) {
      if (field.type() instanceof FieldType.Ref ref) {
        refTargets.putIfAbsent(
            latestId(codec.fieldId(field)),
            program.codec(program.blueprint().entity(ref.to())).id());
      }
    }
    for (Field field : entity.slots()) {
      subjectsByField.putIfAbsent(
          codec.fieldId(field),
          retired.getOrDefault(
              List.of(codec.id(), field.name()),
              subjectIds(program, entity, own.subjects(entity, field))));
    }
    String prefix = entity.name() + ".";
    own.declared()
        .retired()
        .forEach(
            (name, subjects) -> {
              if (name.startsWith(prefix)) {
                retired.putIfAbsent(
                    List.of(codec.id(), name.substring(prefix.length())),
                    subjectIds(program, entity, subjects));
              }
            });
  }

  /** A retired field has the subjects of the personal fields that a migration made from it. */
  private void markMigrationSources(Program earlier, Program later) {
    var compiler = new MigrationCompiler(earlier.blueprint(), later.blueprint());
    for (Entity entity : later.blueprint().entities().values()) {
      EntityCodec codec = later.codec(entity);
      EntityCodec old = earlier.codec(codec.id()).orElse(null);
      for (Field field : entity.slots()) {
        int id = codec.fieldId(field);
        Set<Integer> subjects = Set.copyOf(requireNonNull(subjectsByField.get(id)));
        if (old != null
            && !subjects.isEmpty()
            && field.migrate() != null
            && codec.ids(field).expressions().size()
                > old.field(codec.ids(field).firstId())
                    .map(was -> old.ids(was).expressions().size())
                    .orElse(0)) {
          compiler
              .sources(old.entity(), entity, field)
              .forEach(path -> markRetired(earlier, old, path, subjects));
        }
      }
    }
  }

  /** The path leads to one of the instance's own fields, or to one of its subject's. */
  private void markRetired(
      Program program, EntityCodec codec, List<String> path, Set<Integer> subjects) {
    Field field = path.isEmpty() ? null : codec.entity().fields().get(path.get(0));
    if (field == null) {
      return;
    }
    int id = codec.fieldId(field);
    Set<Integer> marks = requireNonNull(subjectsByField.get(id));
    if (field.type() instanceof FieldType.Ref ref) {
      if (subjects.contains(latestId(id))) {
        markRetired(
            program,
            program.codec(program.blueprint().entity(ref.to())),
            path.subList(1, path.size()),
            Set.of(SELF));
      }
    } else if (marks.isEmpty()
        && !marksOfToday.contains(marks)
        && codec.entity().facets().values().stream()
            .noneMatch(facet -> field.name().equals(facet.lifecycle()))) {
      marks.addAll(subjects);
    }
  }

  private void index(Marked marked) {
    EffectiveBlueprint blueprint = marked.program.blueprint();
    for (Entity entity : blueprint.entities().values()) {
      EntityCodec codec = marked.program.codec(entity);
      Set<Integer> all = subjectsByEntity.computeIfAbsent(codec.id(), id -> new HashSet<>());
      for (Field field : entity.slots()) {
        List<Integer> subjects = marked.subjects(entity, field);
        all.addAll(subjects);
        if (field.isStored() && !subjects.isEmpty()) {
          storedByEntity
              .computeIfAbsent(codec.id(), id -> new TreeMap<>())
              .putIfAbsent(Integer.toString(codec.fieldId(field)), Set.copyOf(subjects));
        }
      }
    }
    for (ActionDeclaration action : blueprint.actions().values()) {
      Entity entity = blueprint.entity(action.entity());
      withMembers(action.inputs())
          .forEach(
              input ->
                  subjects(marked.program.codec(entity).id())
                      .addAll(subjectIds(marked.program, entity, marked.marks.subjects(input))));
    }
  }

  private static Stream<Input> withMembers(Map<String, Input> inputs) {
    return inputs.values().stream()
        .flatMap(input -> Stream.concat(Stream.of(input), withMembers(input.members())));
  }

  private PersonalMarks.Declared declare(Program program) {
    Map<String, Set<String>> values = new HashMap<>();
    Set<String> keptEvidence = new HashSet<>();
    for (ActionDeclaration action : program.blueprint().actions().values()) {
      ActionDeclaration successor = new Renames(program, today).action(action.name()).orElse(null);
      declareInputs(
          program,
          action,
          action.inputs(),
          successor == null ? Map.of() : successor.inputs(),
          values);
      action
          .evidence()
          .forEach(
              (name, evidence) -> {
                ActionDeclaration.Evidence now =
                    successor == null ? null : successor.evidence().get(name);
                if ((now == null ? program : today)
                    .blueprint()
                    .personal()
                    .declared()
                    .keptEvidence()
                    .contains(requireNonNullElse(now, evidence).token())) {
                  keptEvidence.add(evidence.token());
                }
              });
    }
    // The inputs of create and update have their fields' tokens, so this replaces their marks.
    for (Entity entity : program.blueprint().entities().values()) {
      EntityCodec codec = program.codec(entity);
      entity.slots().stream()
          .filter(field -> field.isStored() && !field.hidden())
          .forEach(
              field ->
                  values.put(
                      field.token(),
                      names(codec, requireNonNull(subjectsByField.get(codec.fieldId(field))))));
    }
    values.values().removeIf(Set::isEmpty);
    return new PersonalMarks.Declared(values, Map.of(), keptEvidence);
  }

  private void declareInputs(
      Program program,
      ActionDeclaration action,
      Map<String, Input> inputs,
      Map<String, Input> successors,
      Map<String, Set<String>> values) {
    EntityCodec codec = program.codec(program.blueprint().entity(action.entity()));
    inputs.forEach(
        (name, input) -> {
          Input now = successors.get(name);
          values.put(
              input.token(),
              now == null
                  ? program.blueprint().personal().subjects(input)
                  : today.blueprint().personal().subjects(now).stream()
                      .map(
                          subject ->
                              subjectId(
                                      today,
                                      today.codec(codec.id()).orElseThrow().entity(),
                                      subject)
                                  .map(id -> name(codec, id))
                                  .orElse(subject))
                      .collect(Collectors.toSet()));
          declareInputs(
              program, action, input.members(), now == null ? Map.of() : now.members(), values);
        });
  }

  private Set<String> names(EntityCodec codec, Set<Integer> subjects) {
    return subjects.stream().map(subject -> name(codec, subject)).collect(Collectors.toSet());
  }

  private String name(EntityCodec codec, int subject) {
    return subject == SELF
        ? PersonalMarks.SELF
        : codec.entity().slots().stream()
            .filter(field -> latestId(codec.fieldId(field)) == subject)
            .map(Field::name)
            .findFirst()
            .orElse(LATER_REF + subject);
  }

  private Set<Integer> subjectIds(Program program, Entity entity, Set<String> names) {
    return names.stream()
        .flatMap(name -> subjectId(program, entity, name).stream())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private Optional<Integer> subjectId(Program program, Entity entity, String name) {
    if (name.equals(PersonalMarks.SELF)) {
      return Optional.of(SELF);
    }
    return name.startsWith(LATER_REF)
        ? Optional.of(Integer.parseInt(name.substring(LATER_REF.length())))
        : Optional.ofNullable(entity.fields().get(name))
            .map(field -> latestId(program.codec(entity).fieldId(field)))
            .filter(refTargets::containsKey);
  }
}
