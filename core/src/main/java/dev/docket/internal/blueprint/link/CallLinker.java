package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration.Kind;
import dev.docket.internal.blueprint.model.ActionDeclaration.Step;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.InputSymbol;
import dev.docket.internal.json.Json;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Links calls from one action to another, and checks each payload against the called action's
 * inputs.
 */
record CallLinker(LinkContext context, ExpressionLinker expressions) {

  List<Step> steps(ActionSymbol action, ExpressionScope scope) {
    return action.declared().children("then").stream()
        .map(step -> step(action, step, scope))
        .toList();
  }

  /** Links a call that an effect sends later, as an ordinary request from {@code docket:system}. */
  @Nullable ActionCall deferredCall(
      ActionSymbol action, @Nullable Declaration declared, ExpressionScope scope) {
    return declared == null ? null : call(action, declared, scope);
  }

  /** Links a call that a module declares outside any action, which {@code docket:system} sends. */
  ActionCall systemCall(Declaration declared, ExpressionScope scope) {
    return call(null, declared, scope);
  }

  /** Links a schedule's call, which {@code docket:system} sends to each instance in turn. */
  ActionCall callOnSelf(ActionSymbol callee, Declaration declared, ExpressionScope scope) {
    context.calls().add(new CallSite(null, declared, callee));
    return new ActionCall(
        declared.token(),
        callee.name(),
        null,
        payload(declared, callee, scope),
        inputTypes(callee));
  }

  private Step step(ActionSymbol action, Declaration step, ExpressionScope outer) {
    LocatedExpression each = expressions.compile(step.node("each"), step.token(), outer, null);
    String element = requireNonNullElse(step.string("as"), "item");
    ExpressionScope scope =
        step.mentions("each") || step.has("as") ? outer.with(element, elementType(each)) : outer;
    return new Step(
        call(action, step, scope),
        expressions.condition(step, "when", scope),
        each == null ? null : each.expression(),
        each == null ? null : element,
        expressions.condition(step, "while", scope));
  }

  private static ValueType elementType(@Nullable LocatedExpression each) {
    ValueType type = each == null ? ValueType.Scalar.DYNAMIC : each.expression().type();
    if (type instanceof ValueType.ListType list) {
      return list.element();
    }
    if (each != null && type != ValueType.Scalar.DYNAMIC) {
      each.error(0, "'each' takes a list, but this gives " + StructTypes.describe(type) + ".");
    }
    return ValueType.Scalar.DYNAMIC;
  }

  private ActionCall call(
      @Nullable ActionSymbol caller, Declaration declared, ExpressionScope scope) {
    String here = caller == null ? declared.module() : caller.entity().name();
    SourceString name = declared.text("action");
    ActionSymbol callee = name == null ? null : context.actionNames().resolve(name, declared, here);
    if (callee == null) {
      expressions.compile(declared.node("id"), declared.token(), scope, null);
      var payload = expressions.jsonValues(declared, declared.entries("payload"), scope);
      return new ActionCall(declared.token(), "", null, payload, Map.of());
    }
    context.calls().add(new CallSite(caller, declared, callee));
    boolean creates = callee.kind() == Kind.CREATE;
    SourceNode instance = declared.node("id");
    if (!creates && !declared.mentions("id")) {
      if (callee.entity().name().equals(here) && !declared.mentions("each")) {
        instance = new SourceNode.Scalar(declared.nameInSource().position(), Json.tree("self.id"));
      } else {
        String why =
            callee.entity().name().equals(here) ? " With 'each', it is not self by default." : "";
        declared.error(
            "This call needs 'id', the instance that " + callee.name() + " acts on." + why);
      }
    }
    FieldType idType =
        creates ? FieldType.Text.ID : new FieldType.Ref(callee.entity().name(), null);
    var target = new AssignmentTarget("'id'", idType, !creates);
    Expression id = expressions.typed(instance, declared.token(), scope, target);
    return new ActionCall(
        declared.token(), callee.name(), id, payload(declared, callee, scope), inputTypes(callee));
  }

  private static Map<String, FieldType> inputTypes(ActionSymbol callee) {
    Map<String, FieldType> types = new TreeMap<>();
    for (var input : callee.inputs().entrySet()) {
      FieldType type = input.getValue().type();
      if (type != null) {
        types.put(input.getKey(), type);
      }
    }
    return Collections.unmodifiableMap(types);
  }

  private Map<String, Expression> payload(
      Declaration call, ActionSymbol callee, ExpressionScope scope) {
    Map<String, SourceNode.Entry> given =
        call.entriesByName("payload", "input", callee.inputs().keySet());
    Map<String, Expression> payload = new TreeMap<>();
    for (Map.Entry<String, InputSymbol> input : callee.inputs().entrySet()) {
      SourceNode.Entry entry = given.get(input.getKey());
      if (entry != null) {
        Expression value =
            expressions.typed(entry.value(), call.token(), scope, target(callee, input.getValue()));
        if (value != null) {
          payload.put(input.getKey(), value);
        }
      } else if (input.getValue().required() && call.has("payload") == call.mentions("payload")) {
        call.error(
            "%s needs the input '%s' under 'payload'.".formatted(callee.name(), input.getKey()));
      }
    }
    return Collections.unmodifiableMap(payload);
  }

  /** In {@code update}, null clears a field, so a required field does not accept it. */
  private static AssignmentTarget target(ActionSymbol callee, InputSymbol input) {
    String name = input.declared().name();
    FieldSymbol field =
        callee.kind() == Kind.UPDATE && !input.takesDefault()
            ? callee.entity().fields().get(name)
            : null;
    return new AssignmentTarget(
        "The input '" + name + "'",
        input.type(),
        input.required() || (field != null && field.isRequired()));
  }
}
