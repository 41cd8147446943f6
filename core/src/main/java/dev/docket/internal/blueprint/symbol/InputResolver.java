package dev.docket.internal.blueprint.symbol;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ActionDeclaration.Kind;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.Presentation;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.InputSymbol;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Resolves an action's inputs: those that it declares and, for {@code create} and {@code update},
 * those that come from the entity's fields.
 */
public final class InputResolver {
  private InputResolver() {}

  static Map<String, InputSymbol> resolve(
      Declaration action, EntitySymbol entity, Kind kind, FieldTypeReader types) {
    Map<String, InputSymbol> inputs = new LinkedHashMap<>();
    boolean writesFields = kind == Kind.CREATE || kind == Kind.UPDATE;
    for (FieldSymbol field : entity.fields().values()) {
      if (writesFields && isInput(field, kind)) {
        boolean required = kind == Kind.CREATE && mustBeSent(field, action);
        inputs.put(
            field.name(),
            new InputSymbol(
                field.declared(), inputs.size(), field.type(), required, kind == Kind.CREATE));
      }
    }
    for (Declaration input : action.children("input")) {
      if (writesFields && isTaken(input.name(), entity)) {
        input.error(
            "An input of '%s' cannot be named like a field of the identity facet."
                .formatted(action.name()));
      }
      inputs.put(input.name(), declared(input, inputs.size(), types.read(input)));
    }
    if (action.exceeds(action.entries("input").size(), SymbolTableBuilder.MAX_FIELDS)) {
      action.error("An action has at most " + SymbolTableBuilder.MAX_FIELDS + " inputs.");
    }
    return inputs;
  }

  /**
   * The inputs of an import, from all facets. It creates with the stored and the frozen fields, and
   * updates the optional refs.
   */
  static Map<String, InputSymbol> imported(EntitySymbol entity, Kind kind) {
    Map<String, InputSymbol> inputs = new LinkedHashMap<>();
    for (FieldSymbol field : entity.fields().values()) {
      if (kind == Kind.CREATE
          ? field.isStored() || field.declared().has("freezeOn")
          : field.type() instanceof FieldType.Ref && !field.isRequired()) {
        boolean required = field.isStored() && field.isRequired() && !field.hasInitialValue();
        boolean takesDefault = field.isStored() && kind == Kind.CREATE;
        inputs.put(
            field.name(),
            new InputSymbol(field.declared(), inputs.size(), field.type(), required, takesDefault));
      }
    }
    return inputs;
  }

  static InputSymbol declared(Declaration input, int order, @Nullable FieldType type) {
    boolean required = input.flag("required", false) && input.value("default") == null;
    return new InputSymbol(input, order, type, required, true);
  }

  public static Input link(InputSymbol input, FieldType type) {
    Declaration declared = input.declared();
    Object byDefault = input.takesDefault() ? ConstantReader.read(declared, "default", type) : null;
    Presentation presentation = FieldTypeReader.presentation(declared, input.order());
    return new Input(
        declared.name(), declared.token(), type, presentation, input.required(), byDefault);
  }

  private static boolean isInput(FieldSymbol field, Kind kind) {
    return field.facet().name().equals(SymbolTable.IDENTITY)
        && field.isStored()
        && !field.declared().has("initial")
        && (kind == Kind.CREATE || !field.isImmutable());
  }

  private static boolean isTaken(String name, EntitySymbol entity) {
    FieldSymbol field = entity.fields().get(name);
    return field == null
        ? entity.readableFields().contains(name)
        : field.facet().name().equals(SymbolTable.IDENTITY) && !field.isCollection();
  }

  /** A caller need not send a required field that {@code create} fills from something else. */
  private static boolean mustBeSent(FieldSymbol field, Declaration create) {
    boolean moved = create.has("to") && field.isLifecycle();
    boolean filled =
        create.entries("set").stream()
            .filter(entry -> entry.key().equals(field.name()))
            .anyMatch(entry -> !readsItself(entry));
    return field.isRequired() && !field.hasInitialValue() && !moved && !filled;
  }

  private static boolean readsItself(SourceNode.Entry assignment) {
    SourceString source = SourceString.of(assignment.value());
    List<String> tokens = source == null ? List.of() : List.of(source.text().split("[^\\w.]+", -1));
    return Stream.of("input.", "self.")
        .map(variable -> variable + assignment.key() + ".")
        .anyMatch(path -> tokens.stream().anyMatch(token -> (token + ".").startsWith(path)));
  }
}
