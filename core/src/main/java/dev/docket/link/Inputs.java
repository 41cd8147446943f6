package dev.docket.link;

import dev.docket.blueprint.ActionDeclaration.Kind;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Input;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FieldPart;
import dev.docket.link.Outline.InputPart;
import dev.docket.source.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves an action's inputs: those that it declares and, for {@code create} and {@code update},
 * those that come from the entity's fields.
 */
final class Inputs {
  private Inputs() {}

  static Map<String, InputPart> outline(
      Declaration action, EntityPart entity, Kind kind, Types types) {
    Map<String, InputPart> inputs = new LinkedHashMap<>();
    boolean writesFields = kind == Kind.CREATE || kind == Kind.UPDATE;
    for (FieldPart field : entity.fields().values()) {
      if (writesFields && isInput(field, kind)) {
        boolean required = kind == Kind.CREATE && mustBeSent(field, action);
        inputs.put(
            field.name(),
            new InputPart(
                field.declared(), inputs.size(), field.type(), required, kind == Kind.CREATE));
      }
    }
    for (Declaration input : action.children("input")) {
      if (writesFields && isTaken(input.name(), entity)) {
        input.fault(
            "An input of '%s' cannot be named like a field of the identity facet."
                .formatted(action.name()));
      }
      inputs.put(input.name(), declared(input, inputs.size(), types.read(input)));
    }
    if (action.entries("input").size() > Outliner.MAX_FIELDS) {
      action.fault("An action has at most " + Outliner.MAX_FIELDS + " inputs.");
    }
    return inputs;
  }

  static InputPart declared(Declaration input, int order, @Nullable FieldType type) {
    boolean required = input.flag("required", false) && input.value("default") == null;
    return new InputPart(input, order, type, required, true);
  }

  static Input link(InputPart part, FieldType type) {
    Declaration declared = part.declared();
    return new Input(
        declared.name(),
        declared.token(),
        type,
        Types.presentation(declared, part.order()),
        part.required(),
        part.takesDefault() ? ConstantValues.read(declared, "default", type) : null);
  }

  private static boolean isInput(FieldPart field, Kind kind) {
    return field.facet().name().equals(Outline.IDENTITY)
        && field.isStored()
        && !field.declared().has("initial")
        && (kind == Kind.CREATE || !field.isImmutable());
  }

  private static boolean isTaken(String name, EntityPart entity) {
    FieldPart field = entity.fields().get(name);
    return field == null
        ? entity.readable().contains(name)
        : field.facet().name().equals(Outline.IDENTITY) && !field.isCollection();
  }

  /** A caller need not send a required field that {@code create} fills from something else. */
  private static boolean mustBeSent(FieldPart field, Declaration create) {
    boolean moved =
        create.has("to") && field.name().equals(field.facet().body().string("lifecycle"));
    boolean filled =
        create.entries("set").stream()
            .filter(entry -> entry.key().equals(field.name()))
            .anyMatch(entry -> !readsItself(entry));
    return field.isRequired() && !field.startsFilled() && !moved && !filled;
  }

  private static boolean readsItself(Node.Entry assignment) {
    Word source = Word.of(assignment.value());
    List<String> words = source == null ? List.of() : List.of(source.text().split("[^\\w.]+", -1));
    return Stream.of("input.", "self.")
        .map(variable -> variable + assignment.key() + ".")
        .anyMatch(path -> words.stream().anyMatch(word -> (word + ".").startsWith(path)));
  }
}
