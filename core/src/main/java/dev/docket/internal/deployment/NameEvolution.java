package dev.docket.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Facet;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.ModuleDeclaration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows a new program's {@code renamedFrom} and {@code renamedChoices}, to give it its {@link
 * NameTable}s. A rollback takes those of its target instead.
 */
final class NameEvolution {
  private final Program current;
  private final EffectiveBlueprint blueprint;
  private final @Nullable Program restored;
  private final Map<String, String> modules;
  private final Map<String, Map<String, String>> tables = new TreeMap<>();

  NameEvolution(Program current, EffectiveBlueprint blueprint, @Nullable Program restored) {
    this.current = current;
    this.blueprint = blueprint;
    this.restored = restored;
    modules =
        names(
            RenameResolver.predecessors(
                current.blueprint().modules(), blueprint.modules(), ModuleDeclaration::renamedFrom),
            ModuleDeclaration::name);
  }

  /** The current program's entities, by the names that they have in the next. */
  Map<String, Entity> entities() {
    return RenameResolver.predecessors(
        current.blueprint().entities(), blueprint.entities(), Entity::renamedFrom, modules);
  }

  /** The name under which the next program would retire one of the current entities. */
  String retiredName(Entity old) {
    return blueprint.retired().contains(old.name())
        ? old.name()
        : RenameResolver.underNewOwner(old.name(), modules);
  }

  /** From a field of the current program to its successor. */
  ChoiceMapping choices(EntityCodec old, Field was, Field field) {
    String scope = NameTable.choices(old.ids(old.entity().declaring(was)));
    return ChoiceMapping.between(
        current.layout().names(scope),
        was.type(),
        restored == null
            ? nextChoices(scope, was.type(), field.type())
            : restored.layout().names(scope),
        field.type());
  }

  /** The next program's tables, by scope, once its entities have their ids. */
  Map<String, Map<String, String>> tables(Map<String, IdLayout.EntityIds> entities) {
    if (restored != null) {
      return restored.layout().names();
    }
    add(NameTable.MODULES, blueprint.modules().keySet(), modules);
    Map<String, Map<String, ActionDeclaration>> before = actionsByEntity(current.blueprint());
    Map<String, Map<String, ActionDeclaration>> after = actionsByEntity(blueprint);
    entities.forEach(
        (name, ids) ->
            current
                .codec(ids.id())
                .ifPresent(
                    old -> {
                      Entity entity = blueprint.entity(name);
                      addFields(old, entity, ids);
                      addActions(
                          old,
                          entity,
                          requireNonNull(before.get(old.entity().name())),
                          requireNonNull(after.get(name)));
                    }));
    return tables;
  }

  private void addFields(EntityCodec old, Entity entity, IdLayout.EntityIds ids) {
    for (Field field : entity.fieldsAsAuthored()) {
      IdLayout.FieldId id = requireNonNull(ids.fields().get(field.name()));
      String scope = NameTable.choices(id);
      old.field(id.firstId())
          .ifPresent(was -> add(scope, nextChoices(scope, was.type(), field.type())));
    }
  }

  private void addActions(
      EntityCodec old,
      Entity entity,
      Map<String, ActionDeclaration> before,
      Map<String, ActionDeclaration> after) {
    Map<String, String> facets =
        names(
            RenameResolver.predecessors(old.entity().facets(), entity.facets(), Facet::renamedFrom),
            Facet::name);
    add(NameTable.facets(old.id()), entity.facets().keySet(), facets);
    Map<String, ActionDeclaration> actions =
        RenameResolver.predecessors(before, after, ActionDeclaration::renamedFrom, facets);
    add(NameTable.actions(old.id()), after.keySet(), names(actions, ActionDeclaration::localName));
    actions.forEach(
        (name, was) -> {
          ActionDeclaration action = requireNonNull(after.get(name));
          String key = Renames.actionKey(current, old.id(), was.localName());
          for (Input input : action.inputs().values()) {
            if (action.fieldOf(entity, input.name()) == null) {
              addInput(
                  NameTable.choices(old.id(), key, input.name()),
                  was.inputs().get(input.name()),
                  input);
            }
          }
        });
  }

  private void addInput(String scope, @Nullable Input was, Input input) {
    if (was != null) {
      add(scope, nextChoices(scope, was.item(), input.item()));
      input
          .members()
          .forEach((name, member) -> addInput(scope + "." + name, was.members().get(name), member));
    }
  }

  /**
   * Like {@code renamedFrom}, an entry counts once, so that it may stay when its old name is used
   * again. A choice that is renamed to one that stays is merged into it.
   */
  private NameTable nextChoices(String scope, FieldType was, FieldType type) {
    NameTable table = current.layout().names(scope);
    if (!(type.itemOrSelf() instanceof FieldType.Choice is)) {
      return table;
    }
    FieldType.Choice before = was.itemOrSelf() instanceof FieldType.Choice choice ? choice : null;
    Map<String, List<String>> predecessors = new HashMap<>();
    is.choices().forEach(name -> predecessors.put(name, new ArrayList<>()));
    Stream<String> values =
        before != null
            ? before.choices().stream()
            : Stream.concat(is.choices().stream(), is.renamed().keySet().stream()).distinct();
    values.forEach(
        old -> {
          String entry = is.renamed().get(old);
          boolean counted =
              before != null
                  && predecessors.containsKey(old)
                  && entry != null
                  && entry.equals(before.renamed().get(old));
          String name = entry == null || counted ? old : is.renamedTo(old);
          predecessors.getOrDefault(name, new ArrayList<>()).add(old);
        });
    return table.next(predecessors, current.generation() + 1);
  }

  private void add(String scope, Set<String> declared, Map<String, String> formerNames) {
    Map<String, List<String>> predecessors = new HashMap<>();
    declared.forEach(
        name -> predecessors.put(name, Stream.ofNullable(formerNames.get(name)).toList()));
    add(scope, current.layout().names(scope).next(predecessors, current.generation() + 1));
  }

  private void add(String scope, NameTable table) {
    if (!table.byKey().isEmpty()) {
      tables.put(scope, table.byKey());
    }
  }

  private static <T> Map<String, String> names(Map<String, T> found, Function<T, String> name) {
    Map<String, String> names = new HashMap<>();
    found.forEach((key, old) -> names.put(key, name.apply(old)));
    return names;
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
}
