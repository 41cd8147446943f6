package dev.docket.internal.action.decision.pipeline;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.context.InputValues;
import dev.docket.internal.action.decision.context.Invocation;
import dev.docket.internal.action.decision.context.PayloadReference;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.request.Excerpts;
import dev.docket.internal.request.NameRules;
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

  private final Invocation command;
  private final List<FieldViolation> violations = new ArrayList<>();
  private final List<PayloadReference> references = new ArrayList<>();

  PayloadReader(Invocation command) {
    this.command = command;
  }

  List<FieldViolation> violations() {
    return violations;
  }

  List<PayloadReference> references() {
    return references;
  }

  InputValues read() {
    ActionDeclaration action = command.action();
    String id = command.idIfAny();
    if (id == null) {
      reject("id", action.name(), "is required");
    } else if (!NameRules.isValid(id, FieldValues.MAX_ID_LENGTH)) {
      reject("id", action.name(), NameRules.rule(FieldValues.MAX_ID_LENGTH));
    }
    return members("", action.name(), action.inputs(), command.submitted().payload());
  }

  /** A caller's own text, cut to a length that a message can carry. */
  static String shorten(String text) {
    return Excerpts.shorten(text, MAX_QUOTED_LENGTH);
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
        reject(path, input.token(), BLANK);
      } else if (field != null && command.is(ActionDeclaration.Kind.UPDATE)) {
        update(field, input, json, values);
      } else if (json != null && !json.isNull()) {
        values.put(input.name(), value(path, input, input.type(), json));
      } else if (json != null && prefix.isEmpty() && command.action().imports()) {
        // An import's null is an absent value, which no default or initial value replaces.
        if (command.entity().field(input.name()).required()) {
          reject(path, input.token(), "is required");
        }
        values.put(input.name(), null);
      } else if (input.defaultValue() != null) {
        values.put(
            input.name(),
            value(path, input, input.type(), FieldValues.write(input.defaultValue())));
      } else if (input.required()) {
        reject(path, input.token(), "is required");
      }
    }
    if (declared < object.size()) {
      object.propertyNames().stream()
          .filter(name -> !inputs.containsKey(name))
          .sorted() // The same payload in another order is the same request.
          .limit(DecisionLimits.PAYLOAD_VIOLATIONS)
          .forEach(name -> rejectUnknown(prefix, token, name, inputs.keySet()));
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
    if (field.immutable() && !command.action().imports()) {
      reject(input.name(), input.token(), "cannot be changed");
    } else if (!json.isNull()) {
      values.put(input.name(), value(input.name(), input, input.type(), json));
    } else if (field.required()) {
      reject(input.name(), input.token(), "is required, so it cannot be cleared");
    } else {
      values.put(input.name(), null);
    }
  }

  private void rejectUnknown(String prefix, String token, String name, Set<String> known) {
    if (violations.size() >= DecisionLimits.PAYLOAD_VIOLATIONS) {
      return;
    }
    boolean standard =
        command.is(ActionDeclaration.Kind.CREATE) || command.is(ActionDeclaration.Kind.UPDATE);
    Field field = standard && prefix.isEmpty() ? command.entity().fields().get(name) : null;
    if (field == null || field.hidden() || command.action().imports()) {
      String nearest = Spelling.nearest(name, known);
      String path = prefix + shorten(name);
      String ending = nearest == null ? "." : "; did you mean " + nearest + "?";
      violations.add(
          new FieldViolation(path, token, path + " is not an input of this action" + ending));
    } else if (!field.isStored() || field.initial() != null) {
      reject(name, field.token(), "is set by the program, and is never input");
    } else if (!field.facet().equals(command.action().facet())) {
      reject(name, field.token(), "is written only by the actions of " + field.facet());
    } else {
      reject(name, field.token(), "cannot be changed");
    }
  }

  private @Nullable Object value(String path, Input input, FieldType type, JsonNode json) {
    try {
      if (type instanceof FieldType.ListOf list) {
        return items(path, input, list, json);
      }
      if (type instanceof FieldType.RowOf row) {
        if (!json.isObject()) {
          throw new InvalidValue("must be an object");
        }
        return members(path + ".", input.token(), row.fields(), json);
      }
      Object parsed = type instanceof FieldType.File ? file(json) : FieldValues.parse(type, json);
      Object value = FieldConstraints.accept(type, parsed, command.language());
      if (value instanceof Instant
          && refusesNanos()
          && !value.equals(type.parseUnconstrained(json))) {
        throw new InvalidValue("must have at most 6 decimal places in its seconds");
      }
      return type instanceof FieldType.Ref ref
          ? reference(path, input, ref, (String) value)
          : value;
    } catch (InvalidValue invalid) {
      reject(path, input.token(), requireNonNull(invalid.getMessage()));
      return null;
    }
  }

  /**
   * The program's own calls pass a file whole, and {@link ExpressionJson#input} keeps any other
   * object out of them. Everyone else needs a handle.
   */
  private FileValue file(JsonNode json) {
    DecisionInputs inputs = command.context().inputs();
    if (json.isObject() && (!command.isDirect() || inputs.sentByEffect())) {
      return FileValue.read(json);
    }
    if (!json.isString()) {
      throw new InvalidValue("must be a file's handle, which an upload gives as text");
    }
    command.budget().spend(DecisionLimits.STEPS_PER_READ);
    return inputs
        .externalChecks()
        .upload(json.stringValue())
        .orElseThrow(
            () ->
                new InvalidValue(
                    "is not the handle of an upload of yours, or that has expired. Upload the file, and send its handle"));
  }

  /**
   * Only a caller's timestamp is refused for excess precision. One that the program supplies is
   * truncated to microseconds, as in a write.
   */
  private boolean refusesNanos() {
    return command.language().isAtLeast(LanguageVersion.V2)
        && command.isDirect()
        && !command.actor().claimsSystem();
  }

  private List<@Nullable Object> items(
      String path, Input input, FieldType.ListOf list, JsonNode json) {
    if (!json.isArray()) {
      throw new InvalidValue("must be a list");
    }
    if (json.size() > list.maxItems()) {
      throw new InvalidValue("must have at most " + list.maxItems() + " items");
    }
    // A then can hand one long list to many commands, at no cost in its own expressions.
    command.budget().spend(json.size());
    List<@Nullable Object> items = new ArrayList<>(json.size());
    for (int index = 0; index < json.size(); index++) {
      items.add(value(path + "[" + index + "]", input, list.item(), json.get(index)));
    }
    return items;
  }

  private InstanceView reference(String path, Input input, FieldType.Ref ref, String id) {
    Workspace workspace = command.workspace();
    Entity entity = workspace.program().entity(ref.to());
    InstanceTimeline timeline = workspace.timeline(entity, workspace.resolveId(entity, id));
    var target = InstanceView.at(workspace, timeline, InstanceTimeline.NOW);
    references.add(new PayloadReference(path, input, ref, target));
    return target;
  }

  private void reject(String path, String token, String rule) {
    if (violations.size() < DecisionLimits.PAYLOAD_VIOLATIONS) {
      violations.add(new FieldViolation(path, token, path + " " + rule + "."));
    }
  }
}
