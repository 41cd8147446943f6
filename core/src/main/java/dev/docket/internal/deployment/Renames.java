package dev.docket.internal.deployment;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionCommand;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Translates one program's names to another's. It compares their ids and {@link NameTable}s, so the
 * deployments between the two, and which of them is older, make no difference.
 */
public record Renames(Program from, Program to) {
  /** Makes a name invalid, so that nothing else that has taken it is used by mistake. */
  private static final String REMOVED = " (removed)";

  /** Identifies an action within its entity in every program, by its {@code facet.action}. */
  public static String actionKey(Program program, int entity, String localName) {
    List<String> keys = program.layout().names(NameTable.actions(entity)).keys(localName);
    return keys.isEmpty() ? localName + REMOVED : keys.get(0);
  }

  /** Identifies a module in every program. */
  public static String moduleKey(Program program, String module) {
    return program.layout().names(NameTable.MODULES).keys(module).get(0);
  }

  /** Whether no entity, field, action or choice has another name in the other program. */
  public boolean keepsNames() {
    return from.layout().names().equals(to.layout().names())
        && from.blueprint().entities().values().stream()
            .allMatch(
                entity ->
                    to.codec(from.codec(entity).id()).stream()
                            .allMatch(other -> other.entity().name().equals(entity.name()))
                        && entity.fields().values().stream()
                            .allMatch(
                                field ->
                                    field(entity, field).stream()
                                        .allMatch(other -> other.name().equals(field.name()))));
  }

  /** What an action has become. Empty if either program lacks it. */
  public Optional<ActionDeclaration> action(String name) {
    ActionDeclaration action = from.blueprint().actions().get(name);
    if (action == null) {
      return Optional.empty();
    }
    int entity = owner(action).id();
    return to.codec(entity)
        .flatMap(
            codec ->
                name(NameTable.actions(entity), action.localName())
                    .map(local -> codec.entity().name() + "." + local))
        .map(to.blueprint().actions()::get);
  }

  /** The name of an action's input, which changes with the field that it is written to. */
  public String input(String action, String input) {
    ActionDeclaration declared = requireNonNull(from.blueprint().actions().get(action));
    Entity entity = owner(declared).entity();
    return Optional.ofNullable(declared.fieldOf(entity, input))
        .flatMap(field -> field(entity, field))
        .map(Field::name)
        .orElse(input);
  }

  /** What a field has become. Empty if it is gone. */
  public Optional<Field> field(Entity entity, Field field) {
    EntityCodec codec = from.codec(entity);
    return to.codec(codec.id()).flatMap(other -> other.field(codec.ids(field).firstId()));
  }

  public ChoiceMapping choices(Entity entity, Field field) {
    if (from.layout().names().equals(to.layout().names())) {
      return ChoiceMapping.NONE;
    }
    Field declared = entity.declaring(field);
    String scope = NameTable.choices(from.codec(entity).ids(declared));
    return field(entity, declared)
        .map(other -> choices(scope, field.type(), other.type()))
        .orElse(ChoiceMapping.NONE);
  }

  /**
   * A command with the other program's names for its action, inputs and choices. What that program
   * lacks is left for the decision to refuse.
   */
  public ActionCommand command(String action, @Nullable String id, ObjectNode payload) {
    ActionDeclaration was = from.blueprint().actions().get(action);
    ActionDeclaration is = action(action).orElse(null);
    if (was == null || is == null) {
      boolean taken = was != null && to.blueprint().actions().containsKey(action);
      return new ActionCommand(
          taken ? action + REMOVED : action, id, null, Values.of(payload), Map.of());
    }
    EntityCodec codec = owner(was);
    String key = actionKey(from, codec.id(), was.localName());
    ObjectNode renamed = Json.object();
    payload.forEachEntry(
        (name, value) -> {
          String successor = input(action, name);
          Field field = was.fieldOf(codec.entity(), name);
          String scope =
              field == null
                  ? NameTable.choices(codec.id(), key, name)
                  : NameTable.choices(codec.ids(field));
          renamed.set(
              successor, value(scope, was.inputs().get(name), is.inputs().get(successor), value));
        });
    return new ActionCommand(is.name(), id, null, Values.of(renamed), Map.of());
  }

  Optional<String> name(String scope, String name) {
    return from.layout().names(scope).translate(name, to.layout().names(scope)).stream()
        .findFirst();
  }

  private JsonNode value(String scope, @Nullable Input was, @Nullable Input is, JsonNode value) {
    if (was == null || is == null) {
      return value;
    }
    if (value.isArray()) {
      return Json.array()
          .addAll(value.valueStream().map(item -> value(scope, was, is, item)).toList());
    }
    if (value.isObject()) {
      ObjectNode row = Json.object();
      value.forEachEntry(
          (name, member) ->
              row.set(
                  name,
                  value(
                      scope + "." + name,
                      was.members().get(name),
                      is.members().get(name),
                      member)));
      return row;
    }
    List<String> names =
        value.isString()
            ? choices(scope, was.item(), is.item()).changed().get(value.stringValue())
            : null;
    return names == null
        ? value
        : Json.NODES.stringNode(names.size() == 1 ? names.get(0) : value.stringValue() + REMOVED);
  }

  private ChoiceMapping choices(String scope, FieldType was, FieldType is) {
    return ChoiceMapping.between(from.layout().names(scope), was, to.layout().names(scope), is);
  }

  private EntityCodec owner(ActionDeclaration action) {
    return from.codec(from.blueprint().entity(action.entity()));
  }
}
