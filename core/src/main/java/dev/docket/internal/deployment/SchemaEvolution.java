package dev.docket.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares a new program with the one in force. It assigns the new program's entity and field ids,
 * and lists the risks that must be checked against the data before it is deployed.
 */
public final class SchemaEvolution {
  private final Program current;
  private final EffectiveBlueprint blueprint;
  private final Map<String, Entity> predecessors;
  private final DataLossRisks risks;
  private final Set<Integer> migrated = new HashSet<>();
  private final Program next;
  private int nextId;

  public SchemaEvolution(Program current, EffectiveBlueprint blueprint) {
    this.current = current;
    this.blueprint = blueprint;
    risks = new DataLossRisks(blueprint.retired());
    nextId = current.layout().nextId();
    predecessors =
        RenameResolver.predecessors(
            current.blueprint().entities(), blueprint.entities(), SchemaEvolution::formerName);
    Map<String, IdLayout.EntityIds> entities = new TreeMap<>();
    new TreeMap<>(blueprint.entities())
        .forEach((name, entity) -> entities.put(name, assignIds(entity, predecessors.get(name))));
    dropped(current.blueprint().entities(), predecessors, Entity::name)
        .forEach(risks::droppedEntity);
    next =
        new Program(
            current.generation() + 1,
            blueprint,
            new IdLayout(entities, nextId, renamedActions(entities)));
  }

  public Program current() {
    return current;
  }

  public Program next() {
    return next;
  }

  /** Whether a field of the next program, by id, starts with the values that it had computed. */
  public boolean migrates(int fieldId) {
    return migrated.contains(fieldId);
  }

  /** The next program, with a migration as the source of those values. */
  public Program nextWithMigration(String migration) {
    return new Program(
        next.generation(),
        blueprint,
        next.layout().withFields(id -> migrates(id.id()) ? id.filledBy(migration) : id));
  }

  public List<DataLossRisk> risks() {
    return risks.all();
  }

  /** The current program's entities, by the names that they have in the next. */
  Map<String, Entity> predecessors() {
    return predecessors;
  }

  /** The old declarations that are no predecessor of a new one. */
  private static <T> Stream<T> dropped(
      Map<String, T> before, Map<String, T> predecessors, Function<T, String> name) {
    Set<String> kept = predecessors.values().stream().map(name).collect(Collectors.toSet());
    return before.values().stream().filter(old -> !kept.contains(name.apply(old)));
  }

  private static @Nullable String formerName(Entity entity) {
    String former = entity.renamedFrom();
    return former == null || former.contains(".") ? former : entity.module() + "." + former;
  }

  private IdLayout.EntityIds assignIds(Entity entity, @Nullable Entity old) {
    int id = old == null ? nextId++ : current.codec(old).id();
    Map<String, Field> inherited =
        old == null
            ? Map.of()
            : RenameResolver.predecessors(old.fields(), entity.fields(), Field::renamedFrom);
    Map<String, IdLayout.FieldId> fields = new TreeMap<>();
    new TreeMap<>(entity.fields())
        .forEach(
            (name, field) ->
                fields.put(
                    name,
                    old == null
                        ? IdLayout.FieldId.of(nextId++)
                        : assignIds(old, field, inherited.get(name))));
    if (old != null) {
      dropped(old.fields(), inherited, Field::name)
          .forEach(was -> risks.droppedField(old, was, entity));
    }
    return new IdLayout.EntityIds(id, fields);
  }

  private IdLayout.FieldId assignIds(Entity old, Field field, @Nullable Field was) {
    if (was == null) {
      return added(old, field);
    }
    IdLayout.FieldId id =
        requireNonNull(
            requireNonNull(current.layout().entities().get(old.name())).fields().get(was.name()));
    boolean sameKind = carriesOver(was.type(), field.type());
    if (!field.isStored()) {
      return was.isStored() ? renumbered(field, sameKind ? id : null) : id;
    }
    if (!sameKind) {
      risks.incompatibleType(old, was, field);
      return added(old, field);
    }
    risks.keptField(old, was, field, row -> current.blueprint().personal().looksErased(row, was));
    if (was.isStored()) {
      return id;
    }
    migrated.add(nextId);
    return renumbered(field, id);
  }

  private IdLayout.FieldId added(Entity old, Field field) {
    IdLayout.FieldId id = renumbered(field, null);
    if (field.isStored() && field.required() && id.backfill() == null) {
      risks.requiredWithoutBackfill(old, field);
    }
    return id;
  }

  /** No id is both stored and computed, so a value in an old event never hides a computed one. */
  private IdLayout.FieldId renumbered(Field field, IdLayout.@Nullable FieldId former) {
    // A ref's default may name nothing in some tenant, or at some time in an instance's past.
    boolean takesDefault = field.isStored() && !(field.type() instanceof FieldType.Ref);
    Object backfill = takesDefault ? field.defaultValue() : null;
    return new IdLayout.FieldId(
        nextId++,
        backfill == null ? null : FieldValues.write(backfill),
        null,
        former == null
            ? List.of()
            : Stream.concat(former.formerIds().stream(), Stream.of(former.id())).toList());
  }

  private List<IdLayout.ActionRename> renamedActions(Map<String, IdLayout.EntityIds> entities) {
    List<IdLayout.ActionRename> renames = new ArrayList<>(current.layout().renamedActions());
    Map<String, Map<String, ActionDeclaration>> before = actionsByEntity(current.blueprint());
    actionsByEntity(blueprint)
        .forEach(
            (entity, actions) -> {
              Entity old = predecessors.get(entity);
              Map<String, ActionDeclaration> origins =
                  RenameResolver.predecessors(
                      old == null ? Map.of() : requireNonNull(before.get(old.name())),
                      actions,
                      ActionDeclaration::renamedFrom);
              int id = requireNonNull(entities.get(entity)).id();
              for (String name : actions.keySet()) {
                ActionDeclaration was = origins.get(name);
                if (was != null && !was.localName().equals(name)) {
                  renames.add(
                      new IdLayout.ActionRename(
                          current.generation() + 1, id, was.localName(), name));
                }
              }
            });
    return renames;
  }

  private static Map<String, Map<String, ActionDeclaration>> actionsByEntity(
      EffectiveBlueprint program) {
    Map<String, Map<String, ActionDeclaration>> actions = new TreeMap<>();
    for (ActionDeclaration action : program.actions().values()) {
      actions
          .computeIfAbsent(action.entity(), entity -> new TreeMap<>())
          .put(action.localName(), action);
    }
    return actions;
  }

  /** Whether a stored value of one type reads as the same value of the other. */
  private boolean carriesOver(FieldType was, FieldType type) {
    if (type instanceof FieldType.Ref ref) {
      Entity target = predecessors.get(ref.to());
      return was instanceof FieldType.Ref old && target != null && target.name().equals(old.to());
    }
    if (type instanceof FieldType.Text || type instanceof FieldType.Choice) {
      return was instanceof FieldType.Text
          || was instanceof FieldType.Choice
          || was instanceof FieldType.Ref;
    }
    return was.typeName().equals(type.typeName())
        || (was instanceof FieldType.Whole && type instanceof FieldType.Decimal);
  }
}
