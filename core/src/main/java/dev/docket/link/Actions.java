package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.ActionDeclaration.Emit;
import dev.docket.blueprint.ActionDeclaration.Evidence;
import dev.docket.blueprint.ActionDeclaration.Kind;
import dev.docket.blueprint.Check;
import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Input;
import dev.docket.error.ErrorCode;
import dev.docket.expression.Expression;
import dev.docket.expression.ValueType;
import dev.docket.link.Outline.ActionPart;
import dev.docket.link.Outline.FieldPart;
import dev.docket.link.Outline.InputPart;
import dev.docket.source.Node;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Links actions. Checks stay in the order written. Inputs, writes, events, effects and outputs are
 * sorted by name, because the revision ignores their order and two programs with one revision must
 * decide alike.
 */
final class Actions {
  static final long DEFAULT_EVIDENCE_BYTES = 10L * 1024 * 1024;
  static final long MAX_EVIDENCE_BYTES = 1024L * 1024 * 1024;

  private final Context context;
  private final Expressions expressions;
  private final SharedChecks shared;
  private final Calls calls;
  private final Effects effects;
  private final Set<String> formerNames = new HashSet<>();

  Actions(Context context) {
    this.context = context;
    this.expressions = context.expressions();
    this.shared = new SharedChecks(context);
    this.calls = new Calls(context);
    this.effects = new Effects(context, calls);
  }

  Map<String, ActionDeclaration> link() {
    Map<String, ActionDeclaration> actions = new LinkedHashMap<>();
    context.outline().actions().forEach((name, part) -> actions.put(name, action(part)));
    shared.checkUnused();
    calls.checkChains();
    return Collections.unmodifiableMap(actions);
  }

  private ActionDeclaration action(ActionPart part) {
    Declaration declared = part.declared();
    Sight sight = Sight.of(part);
    String stateField = Lifecycles.check(part);
    Map<String, Expression> set = set(part, sight.withNext());
    return new ActionDeclaration(
        part.name(),
        part.entity().name(),
        part.facet().name(),
        part.kind(),
        declared.label(),
        formerName(part),
        inputs(part, sight, set),
        context.outline().rolesOf(declared),
        Compiled.expressionOf(expressions.condition(declared, "allow", sight)),
        shared.policies(part),
        shared.guards(part),
        stateField,
        declared.words("from").stream().map(Word::text).toList(),
        declared.string("to"),
        declared.children("rules").stream().flatMap(rule -> rule(part, rule, sight)).toList(),
        evidence(declared, sight),
        set,
        calls.steps(part, sight),
        emit(declared, sight),
        effects.link(part, sight),
        expressions.published(declared, declared.entries("output"), sight));
  }

  /** As {@code facet.action}. The author may leave out the facet if that is the same. */
  private @Nullable String formerName(ActionPart action) {
    Declaration declared = action.declared();
    Word former = declared.text("renamedFrom");
    if (former == null) {
      return null;
    }
    if (action.kind() != Kind.DOMAIN) {
      declared.refuse("does not apply to a standard action", "renamedFrom");
      return null;
    }
    String local =
        former.text().contains(".") ? former.text() : action.facet().name() + "." + former.text();
    for (String step : local.split("\\.", 2)) {
      NameRule.STEP.check(new Word(step, former.position()), declared);
    }
    String full = action.entity().name() + "." + local;
    ActionPart holder = context.outline().actions().get(full);
    if (!formerNames.add(full)
        || full.equals(action.name())
        || (holder != null && holder.kind() != Kind.DOMAIN)) {
      declared.fault(former.position(), Fields.stillTaken(former));
    }
    return local;
  }

  private Map<String, Input> inputs(ActionPart action, Sight sight, Map<String, Expression> set) {
    Types types = context.types(action.entity().module(), sight);
    Map<String, Input> inputs = new TreeMap<>();
    for (InputPart part : action.inputs().values()) {
      FieldType type = types.read(part.declared());
      if (type != null) {
        inputs.put(part.declared().name(), Inputs.link(part, type));
      }
    }
    set.forEach((name, value) -> passOnAllow(action, name, value, types, inputs));
    return Collections.unmodifiableMap(inputs);
  }

  /**
   * A ref's {@code allow} is checked where a caller names the instance, which is in the payload. So
   * an input that is written to a guarded field takes on that field's guard, unless it has one.
   */
  private static void passOnAllow(
      ActionPart action, String name, Expression value, Types types, Map<String, Input> inputs) {
    Declaration field = requireNonNull(action.entity().fields().get(name)).declared();
    if (!field.has("allow") || !(types.read(field) instanceof FieldType.Ref guarded)) {
      return;
    }
    for (List<String> steps : OwnReads.pathsFrom(value, "input")) {
      Input input = inputs.get(steps.get(0));
      FieldType type = input == null ? null : input.type();
      if (type instanceof FieldType.Ref ref
          && ref.to().equals(guarded.to())
          && ref.allow() == null) {
        inputs.put(
            steps.get(0), Inputs.link(requireNonNull(action.inputs().get(steps.get(0))), guarded));
      } else if (type instanceof FieldType.Text && value.type() == ValueType.Scalar.STRING) {
        action
            .declared()
            .faultInValue(
                "set",
                "The input '%s' would get past the 'allow' of '%s'. Make it a ref."
                    .formatted(steps.get(0), name));
      }
    }
  }

  private Stream<Check> rule(ActionPart action, Declaration rule, Sight sight) {
    Compiled condition = expressions.condition(rule, "check", sight);
    return context.check(
        rule, condition, action.entity().module(), action.facet(), ErrorCode.RULE_FAILED);
  }

  private Map<String, Evidence> evidence(Declaration action, Sight sight) {
    Map<String, Evidence> evidence = new LinkedHashMap<>();
    for (Declaration each : action.children("evidence")) {
      evidence.put(
          each.name(),
          new Evidence(
              each.name(),
              each.token(),
              Compiled.expressionOf(expressions.condition(each, "when", sight)),
              each.words("mediaTypes").stream().map(type -> mediaType(each, type)).toList(),
              each.whole("maxBytes", 1, MAX_EVIDENCE_BYTES, DEFAULT_EVIDENCE_BYTES)));
    }
    return Collections.unmodifiableMap(evidence);
  }

  private static String mediaType(Declaration evidence, Word type) {
    if (!type.text().matches("\\*/\\*|[\\w.+-]{1,127}/([\\w.+-]{1,127}|\\*)")) {
      evidence.fault(
          type.position(), type.quoted() + " is not a media type, such as application/pdf.");
    }
    return type.text().toLowerCase(Locale.ROOT);
  }

  private Map<String, Expression> set(ActionPart action, Sight sight) {
    Declaration declared = action.declared();
    if (action.kind() == Kind.DELETE) {
      declared.refuse("does not apply to 'delete'", "set");
    }
    Map<String, Expression> set = new TreeMap<>();
    for (Node.Entry entry : declared.entries("set")) {
      FieldPart field = writable(action, Word.keyOf(entry));
      var target =
          new Fit.Target(
              "The field '" + entry.key() + "'",
              field == null ? null : field.type(),
              field != null && field.isRequired());
      Compiled value = expressions.typed(entry.value(), declared.token(), sight, target);
      if (value != null && field != null) {
        set.put(entry.key(), value.expression());
      }
    }
    return Collections.unmodifiableMap(set);
  }

  private static @Nullable FieldPart writable(ActionPart action, Word name) {
    if (!action.declared().knows(name, "field", action.entity().readable())) {
      return null;
    }
    FieldPart field = action.entity().fields().get(name.text());
    String reason = field == null ? "Docket keeps it" : whyNotWritable(action, field);
    if (reason == null) {
      return field;
    }
    action
        .declared()
        .fault(name.position(), "This action cannot write " + name.quoted() + ": " + reason + ".");
    return null;
  }

  private static @Nullable String whyNotWritable(ActionPart action, FieldPart field) {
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
    boolean moves =
        action.declared().has("to")
            && field.name().equals(action.facet().body().string("lifecycle"));
    return moves ? "'to' writes it already" : null;
  }

  private List<Emit> emit(Declaration action, Sight sight) {
    return action.entries("emit").stream()
        .sorted(Comparator.comparing(Node.Entry::key))
        .map(event -> event(action, event, sight))
        .toList();
  }

  private Emit event(Declaration action, Node.Entry event, Sight sight) {
    String token = action.token() + "." + event.key();
    NameRule.DOTTED.check(Word.keyOf(event), action);
    if (!(event.value() instanceof Node.Mapping) && !Declaration.isNull(event.value())) {
      action.fault(
          event.value().position(), "An event must be a mapping of its fields to expressions.");
    }
    Node condition = event.value() instanceof Node.Mapping body ? body.get("when") : null;
    var target = new Fit.Target("'when'", FieldType.Plain.BOOLEAN, true);
    List<Node.Entry> fields =
        Declaration.entriesOf(event.value()).stream()
            .filter(field -> !field.key().equals("when"))
            .toList();
    return new Emit(
        event.key(),
        token,
        Compiled.expressionOf(expressions.typed(condition, token, sight, target)),
        expressions.published(action, fields, sight));
  }
}
