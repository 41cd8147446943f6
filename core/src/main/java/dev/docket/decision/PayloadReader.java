package dev.docket.decision;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Constraints;
import dev.docket.blueprint.Entity;
import dev.docket.blueprint.Field;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Input;
import dev.docket.blueprint.Values;
import dev.docket.expression.LanguageVersion;
import dev.docket.expression.UnicodeText;
import dev.docket.identity.Names;
import dev.docket.link.Spelling;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Parses a command's payload into the values that expressions read, and collects its violations.
 */
final class PayloadReader {
  static final String BLANK = "is required, so it cannot be blank";

  private static final int MAX_QUOTED_LENGTH = 200;

  /** An instance that a payload names. */
  record Reference(String path, Input input, FieldType.Ref type, InstanceView target) {}

  private final Invocation command;
  private final List<FieldFault> faults = new ArrayList<>();
  private final List<Reference> references = new ArrayList<>();

  PayloadReader(Invocation command) {
    this.command = command;
  }

  List<FieldFault> faults() {
    return faults;
  }

  List<Reference> references() {
    return references;
  }

  InputValues read() {
    ActionDeclaration action = command.action();
    String id = command.examiner().command().id();
    if (id == null) {
      fault("id", action.name(), "is required");
    } else if (!Names.isValid(id, Values.MAX_ID_LENGTH)) {
      fault("id", action.name(), Names.rule(Values.MAX_ID_LENGTH));
    }
    return members("", action.name(), action.inputs(), command.order().payload());
  }

  /** A caller's own text, cut to a length that a message can carry. */
  static String shorten(String text) {
    return text.codePointCount(0, text.length()) <= MAX_QUOTED_LENGTH
        ? text
        : text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_LENGTH)) + "…";
  }

  private InputValues members(
      String prefix, String token, Map<String, Input> inputs, JsonNode object) {
    Map<String, @Nullable Object> values = new LinkedHashMap<>();
    int declared = 0;
    for (Input input : inputs.values()) {
      String path = prefix.isEmpty() ? input.name() : prefix + input.name();
      JsonNode json = object.get(input.name());
      declared += json == null ? 0 : 1;
      Field field =
          prefix.isEmpty() ? command.action().fieldOf(command.entity(), input.name()) : null;
      if (isBlank(input, json) && (field == null ? input.required() : field.required())) {
        fault(path, input.token(), BLANK);
      } else if (field != null && command.is(ActionDeclaration.Kind.UPDATE)) {
        update(field, input, json, values);
      } else if (json != null && !json.isNull()) {
        values.put(input.name(), value(path, input, input.type(), json));
      } else if (input.defaultValue() != null) {
        values.put(
            input.name(), value(path, input, input.type(), Values.write(input.defaultValue())));
      } else if (input.required()) {
        fault(path, input.token(), "is required");
      }
    }
    if (declared < object.size()) {
      object.propertyNames().stream()
          .filter(name -> !inputs.containsKey(name))
          .sorted() // The same payload in another order is the same request.
          .limit(Limits.PAYLOAD_FAULTS)
          .forEach(name -> unknown(prefix, token, name, inputs.keySet()));
    }
    return new InputValues(values);
  }

  private boolean isBlank(Input input, @Nullable JsonNode json) {
    return json != null
        && json.isString()
        && input.type() instanceof FieldType.Text
        && command.language().isAtLeast(LanguageVersion.V2)
        && UnicodeText.isBlank(json.stringValue());
  }

  /** In {@code update} an absent field is kept, with no default, and null clears it. */
  private void update(
      Field field, Input input, @Nullable JsonNode json, Map<String, @Nullable Object> values) {
    if (json == null) {
      return;
    }
    if (field.immutable()) {
      fault(input.name(), input.token(), "cannot be changed");
    } else if (!json.isNull()) {
      values.put(input.name(), value(input.name(), input, input.type(), json));
    } else if (field.required()) {
      fault(input.name(), input.token(), "is required, so it cannot be cleared");
    } else {
      values.put(input.name(), null);
    }
  }

  private void unknown(String prefix, String token, String name, Set<String> known) {
    if (faults.size() >= Limits.PAYLOAD_FAULTS) {
      return;
    }
    boolean standard =
        command.is(ActionDeclaration.Kind.CREATE) || command.is(ActionDeclaration.Kind.UPDATE);
    Field field = standard && prefix.isEmpty() ? command.entity().fields().get(name) : null;
    if (field == null || field.hidden()) {
      String nearest = Spelling.nearest(name, known);
      String path = prefix + shorten(name);
      String ending = nearest == null ? "." : "; did you mean " + nearest + "?";
      faults.add(new FieldFault(path, token, path + " is not an input of this action" + ending));
    } else if (!field.isStored() || field.initial() != null) {
      fault(name, field.token(), "is set by the program, and is never input");
    } else if (!field.facet().equals(command.action().facet())) {
      fault(name, field.token(), "is written only by the actions of " + field.facet());
    } else {
      fault(name, field.token(), "cannot be changed");
    }
  }

  private @Nullable Object value(String path, Input input, FieldType type, JsonNode json) {
    try {
      if (type instanceof FieldType.ListOf list) {
        return items(path, input, list, json);
      }
      if (type instanceof FieldType.RowOf row) {
        if (!json.isObject()) {
          throw new Values.Invalid("must be an object");
        }
        return members(path + ".", input.token(), row.fields(), json);
      }
      Object value = Constraints.accept(type, Values.parse(type, json), command.language());
      if (value instanceof Instant
          && refusesNanos()
          && !value.equals(Values.parseUnconstrained(type, json))) {
        throw new Values.Invalid("must have at most 6 decimal places in its seconds");
      }
      return type instanceof FieldType.Ref ref
          ? reference(path, input, ref, (String) value)
          : value;
    } catch (Values.Invalid invalid) {
      fault(path, input.token(), requireNonNull(invalid.getMessage()));
      return null;
    }
  }

  /**
   * Only a caller's timestamp is refused for excess precision. One that the program supplies is
   * truncated to microseconds, as in a write.
   */
  private boolean refusesNanos() {
    return command.language().isAtLeast(LanguageVersion.V2)
        && command.isDirect()
        && !command.proceeding().circumstances().actor().claimsSystem();
  }

  private List<@Nullable Object> items(
      String path, Input input, FieldType.ListOf list, JsonNode json) {
    if (!json.isArray()) {
      throw new Values.Invalid("must be a list");
    }
    if (json.size() > list.maxItems()) {
      throw new Values.Invalid("must have at most " + list.maxItems() + " items");
    }
    // A then can hand one long list to many commands, at no cost in its own expressions.
    command.fuel().burn(json.size());
    List<@Nullable Object> items = new ArrayList<>(json.size());
    for (int index = 0; index < json.size(); index++) {
      items.add(value(path + "[" + index + "]", input, list.item(), json.get(index)));
    }
    return items;
  }

  private InstanceView reference(String path, Input input, FieldType.Ref ref, String id) {
    Workspace workspace = command.workspace();
    Entity entity = workspace.program().entity(ref.to());
    var target =
        InstanceView.at(
            workspace, workspace.timeline(entity, workspace.resolveId(entity, id)), Timeline.NOW);
    references.add(new Reference(path, input, ref, target));
    return target;
  }

  private void fault(String path, String token, String rule) {
    if (faults.size() < Limits.PAYLOAD_FAULTS) {
      faults.add(new FieldFault(path, token, path + " " + rule + "."));
    }
  }
}
