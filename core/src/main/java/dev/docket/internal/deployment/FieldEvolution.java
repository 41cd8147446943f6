package dev.docket.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Freeze;
import dev.docket.internal.deployment.IdLayout.FieldId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Decides the ids of one entity's fields in the next program, and what their values need. A field
 * whose values are replaced takes a new id, so an id's events always mean the same.
 */
final class FieldEvolution {
  private final SchemaEvolution evolution;
  private final Entity entity;
  private final @Nullable EntityCodec old;
  private final Map<String, FieldId> ids = new TreeMap<>();

  /** By the names of their successors. */
  private final Map<String, Field> predecessors = new HashMap<>();

  private final List<FieldMigration> migrations = new ArrayList<>();

  /**
   * @param old the entity in the program in force, if that has it
   */
  FieldEvolution(SchemaEvolution evolution, Entity entity, @Nullable EntityCodec old) {
    this.evolution = evolution;
    this.entity = entity;
    this.old = old;
  }

  Map<String, FieldId> ids() {
    return ids;
  }

  List<FieldMigration> migrations() {
    return migrations;
  }

  /** The fields in the order in which they take ids. Those that hold frozen values come later. */
  static List<Field> ordered(Entity entity) {
    return new TreeMap<>(entity.fields())
        .values().stream().filter(field -> !(field.hidden() && field.isStored())).toList();
  }

  /** The fields of the program in force that have no successor. */
  List<Field> dropped() {
    return old == null
        ? List.of()
        : ordered(old.entity()).stream().filter(was -> !predecessors.containsValue(was)).toList();
  }

  /** Assigns every id, pairing the fields by their names and {@code renamedFrom}. */
  void evolveByName() {
    if (old == null) {
      ordered(entity).forEach(field -> keep(field, null, FieldId.of(evolution.takeId())));
    } else {
      Map<String, Field> origins =
          RenameResolver.predecessors(old.entity().fields(), entity.fields(), Field::renamedFrom);
      ordered(entity).forEach(field -> evolve(field, origins.get(field.name())));
    }
    freezeAll(field -> null);
  }

  private void evolve(Field field, @Nullable Field was) {
    if (field.migrate() != null
        && field.isStored()
        && (was == null
            || !field.migrate().equals(was.migrate())
            || !isSameType(was.type(), field.type()))) {
      evaluate(field, was, was == null ? null : old().ids(was));
    } else if (was == null) {
      add(field, null);
    } else if (!field.isStored()
        || carriesOver(was.type(), field.type())
        || ValueConversion.widens(was.type(), field.type())) {
      carry(field, was);
    } else {
      evolution.collectedRisks().incompatibleType(old().entity(), was, field);
      add(field, was);
    }
  }

  void keep(Field field, @Nullable Field was, FieldId id) {
    ids.put(field.name(), id);
    if (was != null) {
      predecessors.put(field.name(), was);
    }
  }

  /** The field keeps its values, under its id if that can hold them. */
  void carry(Field field, Field was) {
    FieldId id = old().ids(was);
    boolean sameKind = carriesOver(was.type(), field.type());
    if (!field.isStored()) {
      keep(field, was, was.isStored() ? renumbered(field, sameKind ? id : null) : id);
    } else if (sameKind && was.isStored() && choices(was, field).isEmpty()) {
      evolution.collectedRisks().keptField(old().entity(), was, field);
      keep(field, was, id);
    } else {
      migrations.add(new FieldMigration.Converted(field, was));
      keep(field, was, renumbered(field, id));
    }
  }

  /** The field takes the values of its {@code migrate}. */
  void evaluate(Field field, @Nullable Field was, @Nullable FieldId former) {
    Expression expression = evolution.compiler().compile(old().entity(), entity, field);
    migrations.add(new FieldMigration.Evaluated(field, was, expression));
    List<String> applied = new ArrayList<>(was == null ? List.of() : old().ids(was).expressions());
    applied.add(expression.source());
    keep(field, was, renumbered(field, former).withExpressions(applied));
  }

  private void add(Field field, @Nullable Field was) {
    FieldId id = renumbered(field, null);
    if (field.isStored() && field.required() && id.backfill() == null) {
      evolution.collectedRisks().requiredWithoutBackfill(old().entity(), field);
    }
    keep(field, was, id);
  }

  /**
   * Assigns the ids of the hidden fields that hold frozen values, once all others have theirs.
   *
   * @param retired gives the entity as it last had a field that a rollback brings back
   */
  void freezeAll(Function<Field, @Nullable EntityCodec> retired) {
    for (Field field : ordered(entity)) {
      Freeze freeze = field.freeze();
      if (freeze == null) {
        continue;
      }
      Field flag = entity.field(freeze.flag());
      Field kept = entity.field(freeze.kept());
      Field was = predecessors.get(field.name());
      Freeze before = was == null ? null : was.freeze();
      if (before != null && freezesAlike(before, freeze)) {
        carry(flag, old().entity().field(before.flag()));
        carry(kept, old().entity().field(before.kept()));
        continue;
      }
      keep(flag, null, FieldId.of(evolution.takeId()));
      keep(kept, null, FieldId.of(evolution.takeId()));
      EntityCodec last = was == null ? retired.apply(field) : null;
      boolean revived = last != null && inherit(field, freeze, last);
      if (old != null || last != null) {
        migrations.add(new FieldMigration.Frozen(field, was, freeze, revived));
      }
    }
  }

  /** Whether the same instances are frozen, under whatever names their states now have. */
  private boolean freezesAlike(Freeze before, Freeze freeze) {
    Field was = old().entity().field(before.lifecycle());
    FieldId from = old().ids(was);
    FieldId to = requireNonNull(ids.get(freeze.lifecycle()));
    if (from.id() == to.id()) {
      return before.states().equals(freeze.states());
    }
    ChoiceMapping renamed = choices(was, entity.field(freeze.lifecycle()));
    return from.firstId() == to.firstId()
        && from.expressions().equals(to.expressions())
        && ((FieldType.Choice) was.type())
            .choices().stream()
                .allMatch(
                    state ->
                        before.states().contains(state)
                            == freeze.states().contains(renamed.rename(state)));
  }

  private ChoiceMapping choices(Field was, Field field) {
    return evolution.names().choices(old(), was, field);
  }

  /** Instances may have changed state while the field was retired, so its ids cannot be reused. */
  private boolean inherit(Field field, Freeze freeze, EntityCodec last) {
    Field was = last.field(requireNonNull(ids.get(field.name())).firstId()).orElseThrow();
    Freeze before = was.freeze();
    if (before == null
        || !was.type().typeName().equals(field.type().typeName())
        || !was.type().itemOrSelf().typeName().equals(field.type().itemOrSelf().typeName())) {
      return false;
    }
    ids.computeIfPresent(
        freeze.flag(), (name, id) -> id.inheriting(last.ids(last.entity().field(before.flag()))));
    ids.computeIfPresent(
        freeze.kept(), (name, id) -> id.inheriting(last.ids(last.entity().field(before.kept()))));
    return true;
  }

  /** What instances that were created without the field have. */
  static @Nullable JsonNode backfill(Field field) {
    // A ref's default may name nothing in some tenant, or at some time in an instance's past.
    boolean takesDefault = field.isStored() && !(field.type() instanceof FieldType.Ref);
    return takesDefault && field.defaultValue() != null
        ? FieldValues.write(field.defaultValue())
        : null;
  }

  /** No id is both stored and computed, so a value in an old event never hides a computed one. */
  private FieldId renumbered(Field field, @Nullable FieldId former) {
    return former == null
        ? FieldId.of(evolution.takeId()).withBackfill(backfill(field))
        : new FieldId(
            evolution.takeId(),
            backfill(field),
            null,
            Stream.concat(former.formerIds().stream(), Stream.of(former.id())).toList(),
            former.expressions(),
            null);
  }

  private boolean isSameType(FieldType was, FieldType type) {
    return was.itemOrSelf().typeName().equals(type.itemOrSelf().typeName())
        && carriesOver(was, type);
  }

  /** Whether a stored value of one type reads as the same value of the other. */
  private boolean carriesOver(FieldType was, FieldType type) {
    if (type instanceof FieldType.ListOf list) {
      return was instanceof FieldType.ListOf former && carriesOver(former.item(), list.item());
    }
    if (type instanceof FieldType.Ref ref) {
      Entity target = evolution.predecessors().get(ref.to());
      return was instanceof FieldType.Ref former
          && target != null
          && target.name().equals(former.to());
    }
    if (type instanceof FieldType.Text || type instanceof FieldType.Choice) {
      return was instanceof FieldType.Text
          || was instanceof FieldType.Choice
          || was instanceof FieldType.Ref;
    }
    return was.typeName().equals(type.typeName())
        || (was instanceof FieldType.Whole && type instanceof FieldType.Decimal);
  }

  private EntityCodec old() {
    return requireNonNull(old);
  }
}
