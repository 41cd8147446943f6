package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.ActionDeclaration.Kind;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks what each action writes, and the media types of its evidence. */
final class ActionChecks {
  private ActionChecks() {}

  static void run(CompiledProgram program) {
    for (ActionSymbol action : program.symbols().actions().values()) {
      Declaration declared = action.declared();
      if (action.kind() == Kind.DELETE) {
        declared.forbid("does not apply to 'delete'", "set");
      }
      ActionDeclaration linked = requireNonNull(program.actions().get(action.name()));
      declared
          .entries("set")
          .forEach(entry -> checkWrite(action, SourceString.keyOf(entry), linked));
      declared.children("evidence").forEach(FieldTypeReader::checkMediaTypes);
    }
  }

  private static void checkWrite(ActionSymbol action, SourceString name, ActionDeclaration linked) {
    FieldSymbol field = action.entity().fields().get(name.text());
    if (field == null && !SymbolTable.BUILT_IN_FIELDS.contains(name.text())) {
      return;
    }
    String reason = field == null ? "Docket keeps it" : whyNotWritable(action, field);
    if (reason != null) {
      String message = "This action cannot write " + name.quoted() + ": " + reason + ".";
      action.declared().error(name.position(), message);
    } else if (field != null
        && field.type() instanceof FieldType.Ref
        && field.declared().has("allow")) {
      checkAllowIsNotBypassed(action, name.text(), linked);
    }
  }

  private static @Nullable String whyNotWritable(ActionSymbol action, FieldSymbol field) {
    boolean creates = action.kind() == Kind.CREATE;
    if (!field.isStored()) {
      return field.isCollection() ? "it is a collection" : "it is computed";
    }
    if (!field.facet().name().equals(action.facet().name())) {
      return "it belongs to the facet "
          + field.facet().token()
          + ". Call an action of that facet with 'then'";
    }
    if (field.isImmutable() && !field.isWrittenOnce() && !creates) {
      return "it is immutable";
    }
    if (creates && field.declared().has("initial")) {
      return "its 'initial' sets it at creation";
    }
    return action.declared().has("to") && field.isLifecycle() ? "'to' writes it already" : null;
  }

  /**
   * A ref's {@code allow} is checked on ref inputs, so an id that is sent as text would avoid it.
   */
  private static void checkAllowIsNotBypassed(
      ActionSymbol action, String field, ActionDeclaration linked) {
    Expression value = linked.set().get(field);
    if (value == null || value.type() != ValueType.Scalar.STRING) {
      return;
    }
    for (List<String> path : value.pathsFrom("input")) {
      Input input = linked.inputs().get(path.get(0));
      if (input != null && input.type() instanceof FieldType.Text) {
        String message = "The input '%s' would get past the 'allow' of '%s'. Make it a ref.";
        action.declared().errorInValue("set", message.formatted(input.name(), field));
      }
    }
  }
}
