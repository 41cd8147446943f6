package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.NameRule;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration.Kind;
import dev.docket.internal.blueprint.model.ActionDeclaration.Step;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.ConstantReader;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.InputSymbol;
import dev.docket.internal.json.Json;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Links calls from one action to another, and checks each payload against the called action's
 * inputs.
 */
final class CallLinker {
  /** The longest chain of {@code then} calls below the requested action. */
  static final int MAX_DEPTH = 16;

  private static final FieldType NEW_ID = new FieldType.Text(1, FieldValues.MAX_ID_LENGTH, null);

  private final LinkContext context;
  private final ExpressionLinker expressions;
  private final DependencyGraph callGraph = new DependencyGraph();
  private final Map<List<String>, Declaration> callSites = new HashMap<>();

  CallLinker(LinkContext context) {
    this.context = context;
    this.expressions = context.expressions();
  }

  List<Step> steps(ActionSymbol action, ExpressionScope scope) {
    return action.declared().children("then").stream()
        .map(step -> step(action, step, scope))
        .toList();
  }

  /** Links a call that an effect sends later, as an ordinary request from {@code docket:system}. */
  @Nullable ActionCall deferredCall(
      ActionSymbol action, @Nullable Declaration declared, ExpressionScope scope) {
    if (declared == null) {
      return null;
    }
    ActionSymbol callee = callee(action, declared);
    if (callee != null
        && callee.declared().strings("roles").stream().noneMatch(role -> isSystem(role.text()))) {
      declared.errorInValue(
          "action",
          "%s sends this, so %s must list it under 'roles'."
              .formatted(Roles.SYSTEM, callee.name()));
    }
    return call(action, declared, callee, scope);
  }

  /** Call this once every action is linked. */
  void checkCallGraph() {
    DependencyGraph.Sorted sorted = callGraph.sort();
    for (List<String> cycle : sorted.cycles()) {
      requireNonNull(callSites.get(cycle.subList(0, 2)))
          .errorInValue(
              "action",
              "Actions call each other in a cycle through 'then': "
                  + String.join(" -> ", cycle)
                  + ".");
    }
    Map<String, Integer> depths = new HashMap<>();
    for (String action : sorted.order()) {
      int depth =
          callGraph.of(action).stream()
              .mapToInt(callee -> 1 + depths.getOrDefault(callee, 0))
              .max()
              .orElse(0);
      depths.put(action, depth);
      if (depth == MAX_DEPTH + 1) {
        requireNonNull(context.symbols().actions().get(action))
            .declared()
            .errorInValue("then", "Calls through 'then' go at most " + MAX_DEPTH + " deep.");
      }
    }
  }

  /** A misspelling of the role is accepted here, because it is reported elsewhere. */
  private boolean isSystem(String role) {
    return !context.symbols().roles().contains(role)
        ? Spelling.nearest(role, List.of(Roles.SYSTEM)) != null
        : role.equals(Roles.SYSTEM);
  }

  private Step step(ActionSymbol action, Declaration step, ExpressionScope outer) {
    LocatedExpression each = expressions.compile(step.node("each"), step.token(), outer);
    String element = null;
    ExpressionScope scope = outer;
    if (step.mentions("each")) {
      element = elementName(step, outer);
      scope = outer.with(element, elementType(each));
    } else if (step.has("as")) {
      step.forbid("goes with 'each'", "as");
      scope = outer.with(elementName(step, outer), ValueType.Scalar.DYNAMIC);
    }
    ActionSymbol callee = callee(action, step);
    if (callee != null) {
      callGraph.add(action.name(), callee.name());
      callSites.putIfAbsent(List.of(action.name(), callee.name()), step);
    }
    return new Step(
        call(action, step, callee, scope),
        LocatedExpression.expressionOf(expressions.condition(step, "when", scope)),
        LocatedExpression.expressionOf(each),
        element);
  }

  private static String elementName(Declaration step, ExpressionScope outer) {
    SourceString name = step.text("as");
    if (name == null) {
      return "item";
    }
    NameRule.IDENTIFIER.check(name, step);
    if (outer.variables().containsKey(name.text())
        || name.text().equals("before")
        || name.text().equals("params")) {
      step.error(name.position(), "The name " + name.quoted() + " is reserved in expressions.");
    }
    return name.text();
  }

  private static ValueType elementType(@Nullable LocatedExpression each) {
    if (each != null && each.type() instanceof ValueType.ListType list) {
      return list.element();
    }
    if (each != null && each.type() != ValueType.Scalar.DYNAMIC) {
      each.error(
          0,
          "'each' takes a list, but this gives " + AssignmentChecker.describe(each.type()) + ".");
    }
    return ValueType.Scalar.DYNAMIC;
  }

  private @Nullable ActionSymbol callee(ActionSymbol caller, Declaration call) {
    SourceString name = call.text("action");
    return name == null ? null : context.actionNames().resolve(name, call, caller.entity().name());
  }

  private ActionCall call(
      ActionSymbol caller,
      Declaration declared,
      @Nullable ActionSymbol callee,
      ExpressionScope scope) {
    if (callee == null) {
      expressions.compile(declared.node("id"), declared.token(), scope);
      return new ActionCall(
          declared.token(),
          "",
          null,
          expressions.jsonValues(declared, declared.entries("payload"), scope),
          Map.of());
    }
    if (callee.declared().children("evidence").stream()
        .anyMatch(proof -> !proof.mentions("when"))) {
      declared.errorInValue(
          "action", callee.name() + " always needs evidence, which only a caller can send.");
    }
    boolean creates = callee.kind() == Kind.CREATE;
    SourceNode instance = declared.node("id");
    if (!creates && !declared.mentions("id")) {
      if (callee.entity().name().equals(caller.entity().name()) && !declared.mentions("each")) {
        instance = new SourceNode.Scalar(declared.nameInSource().position(), Json.tree("self.id"));
      } else {
        declared.error("This call needs 'id', the instance that " + callee.name() + " acts on.");
      }
    }
    var target =
        new AssignmentChecker.Target(
            "'id'", creates ? NEW_ID : new FieldType.Ref(callee.entity().name(), null), !creates);
    LocatedExpression id = expressions.typed(instance, declared.token(), scope, target);
    return new ActionCall(
        declared.token(),
        callee.name(),
        LocatedExpression.expressionOf(id),
        payload(declared, callee, scope),
        inputTypes(callee));
  }

  private static Map<String, FieldType> inputTypes(ActionSymbol callee) {
    Map<String, FieldType> types = new TreeMap<>();
    callee
        .inputs()
        .forEach(
            (name, input) -> {
              if (input.type() != null) {
                types.put(name, input.type());
              }
            });
    return Collections.unmodifiableMap(types);
  }

  private Map<String, Expression> payload(
      Declaration call, ActionSymbol callee, ExpressionScope scope) {
    Map<String, SourceNode.Entry> given =
        ConstantReader.byName(call, call.entries("payload"), "input", callee.inputs().keySet());
    Map<String, Expression> payload = new TreeMap<>();
    for (Map.Entry<String, InputSymbol> input : callee.inputs().entrySet()) {
      SourceNode.Entry entry = given.get(input.getKey());
      if (entry != null) {
        LocatedExpression value =
            expressions.typed(entry.value(), call.token(), scope, target(callee, input.getValue()));
        if (value != null) {
          payload.put(input.getKey(), value.expression());
        }
      } else if (input.getValue().required() && call.has("payload") == call.mentions("payload")) {
        call.error(
            "%s needs the input '%s' under 'payload'.".formatted(callee.name(), input.getKey()));
      }
    }
    return Collections.unmodifiableMap(payload);
  }

  /** In {@code update}, null clears a field, so a required field does not accept it. */
  private static AssignmentChecker.Target target(ActionSymbol callee, InputSymbol input) {
    String name = input.declared().name();
    FieldSymbol field =
        callee.kind() == Kind.UPDATE && !input.takesDefault()
            ? callee.entity().fields().get(name)
            : null;
    return new AssignmentChecker.Target(
        "The input '" + name + "'",
        input.type(),
        input.required() || (field != null && field.isRequired()));
  }
}
