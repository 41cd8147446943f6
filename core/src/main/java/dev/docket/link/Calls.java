package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration.Kind;
import dev.docket.blueprint.ActionDeclaration.Step;
import dev.docket.blueprint.Call;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Values;
import dev.docket.expression.Expression;
import dev.docket.expression.ValueType;
import dev.docket.identity.Roles;
import dev.docket.json.Json;
import dev.docket.link.Outline.ActionPart;
import dev.docket.link.Outline.FieldPart;
import dev.docket.link.Outline.InputPart;
import dev.docket.source.Node;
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
final class Calls {
  /** The longest chain of {@code then} calls below the requested action. */
  static final int MAX_DEPTH = 16;

  private static final FieldType NEW_ID = new FieldType.Text(1, Values.MAX_ID_LENGTH, null);

  private final Context context;
  private final Expressions expressions;
  private final Dependencies chains = new Dependencies();
  private final Map<List<String>, Declaration> sites = new HashMap<>();

  Calls(Context context) {
    this.context = context;
    this.expressions = context.expressions();
  }

  List<Step> steps(ActionPart action, Sight sight) {
    return action.declared().children("then").stream()
        .map(step -> step(action, step, sight))
        .toList();
  }

  /** Links a call that an effect sends later, as an ordinary request from {@code docket:system}. */
  @Nullable Call returning(ActionPart action, @Nullable Declaration declared, Sight sight) {
    if (declared == null) {
      return null;
    }
    ActionPart callee = callee(action, declared);
    if (callee != null
        && callee.declared().words("roles").stream().noneMatch(role -> isSystem(role.text()))) {
      declared.faultInValue(
          "action",
          "%s sends this, so %s must list it under 'roles'."
              .formatted(Roles.SYSTEM, callee.name()));
    }
    return call(action, declared, callee, sight);
  }

  /** Call this once every action is linked. */
  void checkChains() {
    Dependencies.Sorted sorted = chains.sort();
    for (List<String> cycle : sorted.cycles()) {
      requireNonNull(sites.get(cycle.subList(0, 2)))
          .faultInValue(
              "action",
              "Actions call each other in a cycle through 'then': "
                  + String.join(" -> ", cycle)
                  + ".");
    }
    Map<String, Integer> depths = new HashMap<>();
    for (String action : sorted.order()) {
      int depth =
          chains.of(action).stream()
              .mapToInt(callee -> 1 + depths.getOrDefault(callee, 0))
              .max()
              .orElse(0);
      depths.put(action, depth);
      if (depth == MAX_DEPTH + 1) {
        requireNonNull(context.outline().actions().get(action))
            .declared()
            .faultInValue("then", "Calls through 'then' go at most " + MAX_DEPTH + " deep.");
      }
    }
  }

  /** A misspelling of the role is accepted here, because it is reported elsewhere. */
  private boolean isSystem(String role) {
    return !context.outline().roles().contains(role)
        ? Spelling.nearest(role, List.of(Roles.SYSTEM)) != null
        : role.equals(Roles.SYSTEM);
  }

  private Step step(ActionPart action, Declaration step, Sight outer) {
    Compiled each = expressions.compile(step.node("each"), step.token(), outer);
    String element = null;
    Sight sight = outer;
    if (step.mentions("each")) {
      element = elementName(step, outer);
      sight = outer.with(element, elementType(each));
    } else if (step.has("as")) {
      step.refuse("goes with 'each'", "as");
      sight = outer.with(elementName(step, outer), ValueType.Scalar.DYNAMIC);
    }
    ActionPart callee = callee(action, step);
    if (callee != null) {
      chains.add(action.name(), callee.name());
      sites.putIfAbsent(List.of(action.name(), callee.name()), step);
    }
    return new Step(
        call(action, step, callee, sight),
        Compiled.expressionOf(expressions.condition(step, "when", sight)),
        Compiled.expressionOf(each),
        element);
  }

  private static String elementName(Declaration step, Sight outer) {
    Word name = step.text("as");
    if (name == null) {
      return "item";
    }
    NameRule.IDENTIFIER.check(name, step);
    if (outer.variables().containsKey(name.text())
        || name.text().equals("before")
        || name.text().equals("params")) {
      step.fault(name.position(), "The name " + name.quoted() + " is reserved in expressions.");
    }
    return name.text();
  }

  private static ValueType elementType(@Nullable Compiled each) {
    if (each != null && each.type() instanceof ValueType.ListType list) {
      return list.element();
    }
    if (each != null && each.type() != ValueType.Scalar.DYNAMIC) {
      each.fault(0, "'each' takes a list, but this gives " + Fit.describe(each.type()) + ".");
    }
    return ValueType.Scalar.DYNAMIC;
  }

  private @Nullable ActionPart callee(ActionPart caller, Declaration call) {
    Word name = call.text("action");
    return name == null ? null : context.actionNames().resolve(name, call, caller.entity().name());
  }

  private Call call(
      ActionPart caller, Declaration declared, @Nullable ActionPart callee, Sight sight) {
    if (callee == null) {
      expressions.compile(declared.node("id"), declared.token(), sight);
      return new Call(
          declared.token(),
          "",
          null,
          expressions.published(declared, declared.entries("payload"), sight),
          Map.of());
    }
    if (callee.declared().children("evidence").stream()
        .anyMatch(proof -> !proof.mentions("when"))) {
      declared.faultInValue(
          "action", callee.name() + " always needs evidence, which only a caller can send.");
    }
    boolean creates = callee.kind() == Kind.CREATE;
    Node instance = declared.node("id");
    if (!creates && !declared.mentions("id")) {
      if (callee.entity().name().equals(caller.entity().name()) && !declared.mentions("each")) {
        instance = new Node.Scalar(declared.word().position(), Json.tree("self.id"));
      } else {
        declared.fault("This call needs 'id', the instance that " + callee.name() + " acts on.");
      }
    }
    var target =
        new Fit.Target(
            "'id'", creates ? NEW_ID : new FieldType.Ref(callee.entity().name(), null), !creates);
    Compiled id = expressions.typed(instance, declared.token(), sight, target);
    return new Call(
        declared.token(),
        callee.name(),
        Compiled.expressionOf(id),
        payload(declared, callee, sight),
        inputTypes(callee));
  }

  private static Map<String, FieldType> inputTypes(ActionPart callee) {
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

  private Map<String, Expression> payload(Declaration call, ActionPart callee, Sight sight) {
    Map<String, Node.Entry> given =
        ConstantValues.byName(call, call.entries("payload"), "input", callee.inputs().keySet());
    Map<String, Expression> payload = new TreeMap<>();
    for (Map.Entry<String, InputPart> input : callee.inputs().entrySet()) {
      Node.Entry entry = given.get(input.getKey());
      if (entry != null) {
        Compiled value =
            expressions.typed(entry.value(), call.token(), sight, target(callee, input.getValue()));
        if (value != null) {
          payload.put(input.getKey(), value.expression());
        }
      } else if (input.getValue().required() && call.has("payload") == call.mentions("payload")) {
        call.fault(
            "%s needs the input '%s' under 'payload'.".formatted(callee.name(), input.getKey()));
      }
    }
    return Collections.unmodifiableMap(payload);
  }

  /** In {@code update}, null clears a field, so a required field does not accept it. */
  private static Fit.Target target(ActionPart callee, InputPart input) {
    String name = input.declared().name();
    FieldPart field =
        callee.kind() == Kind.UPDATE && !input.takesDefault()
            ? callee.entity().fields().get(name)
            : null;
    return new Fit.Target(
        "The input '" + name + "'",
        input.type(),
        input.required() || (field != null && field.isRequired()));
  }
}
