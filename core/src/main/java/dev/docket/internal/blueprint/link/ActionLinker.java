package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.NameRule;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.ActionDeclaration.Emit;
import dev.docket.internal.blueprint.model.ActionDeclaration.Evidence;
import dev.docket.internal.blueprint.model.ActionDeclaration.Kind;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.blueprint.symbol.InputResolver;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.InputSymbol;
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
public final class ActionLinker {
  static final long DEFAULT_EVIDENCE_BYTES = 10L * 1024 * 1024;
  static final long MAX_EVIDENCE_BYTES = 1024L * 1024 * 1024;

  private final LinkContext context;
  private final ExpressionLinker expressions;
  private final GuardAndPolicyLinker shared;
  private final CallLinker calls;
  private final EffectLinker effects;
  private final Set<String> formerNames = new HashSet<>();

  public ActionLinker(LinkContext context) {
    this.context = context;
    this.expressions = context.expressions();
    this.shared = new GuardAndPolicyLinker(context);
    this.calls = new CallLinker(context);
    this.effects = new EffectLinker(context, calls);
  }

  public Map<String, ActionDeclaration> link() {
    Map<String, ActionDeclaration> actions = new LinkedHashMap<>();
    context.symbols().actions().forEach((name, part) -> actions.put(name, action(part)));
    shared.checkUnused();
    calls.checkCallGraph();
    return Collections.unmodifiableMap(actions);
  }

  private ActionDeclaration action(ActionSymbol part) {
    Declaration declared = part.declared();
    ExpressionScope scope = ExpressionScope.of(part);
    String stateField = LifecycleChecker.check(part);
    Map<String, Expression> set = set(part, scope.withNext());
    return new ActionDeclaration(
        part.name(),
        part.entity().name(),
        part.facet().name(),
        part.kind(),
        declared.label(),
        formerName(part),
        inputs(part, scope, set),
        context.symbols().rolesOf(declared),
        LocatedExpression.expressionOf(expressions.condition(declared, "allow", scope)),
        shared.policies(part),
        shared.guards(part),
        stateField,
        declared.strings("from").stream().map(SourceString::text).toList(),
        declared.string("to"),
        declared.children("rules").stream().flatMap(rule -> rule(part, rule, scope)).toList(),
        evidence(declared, scope),
        set,
        calls.steps(part, scope),
        emit(declared, scope),
        effects.link(part, scope),
        expressions.jsonValues(declared, declared.entries("output"), scope));
  }

  /** As {@code facet.action}. The author may leave out the facet if that is the same. */
  private @Nullable String formerName(ActionSymbol action) {
    Declaration declared = action.declared();
    SourceString former = declared.text("renamedFrom");
    if (former == null) {
      return null;
    }
    if (action.kind() != Kind.DOMAIN) {
      declared.forbid("does not apply to a standard action", "renamedFrom");
      return null;
    }
    String local =
        former.text().contains(".") ? former.text() : action.facet().name() + "." + former.text();
    for (String step : local.split("\\.", 2)) {
      NameRule.STEP.check(new SourceString(step, former.position()), declared);
    }
    String full = action.entity().name() + "." + local;
    ActionSymbol holder = context.symbols().actions().get(full);
    if (!formerNames.add(full)
        || full.equals(action.name())
        || (holder != null && holder.kind() != Kind.DOMAIN)) {
      declared.error(former.position(), FieldLinker.formerNameTakenMessage(former));
    }
    return local;
  }

  private Map<String, Input> inputs(
      ActionSymbol action, ExpressionScope scope, Map<String, Expression> set) {
    FieldTypeReader types = context.typeReader(action.entity().module(), scope);
    Map<String, Input> inputs = new TreeMap<>();
    for (InputSymbol part : action.inputs().values()) {
      FieldType type = types.read(part.declared());
      if (type != null) {
        inputs.put(part.declared().name(), InputResolver.link(part, type));
      }
    }
    set.forEach((name, value) -> inheritAllow(action, name, value, types, inputs));
    return Collections.unmodifiableMap(inputs);
  }

  /**
   * A ref's {@code allow} is checked where a caller names the instance, which is in the payload. So
   * an input that is written to a guarded field takes on that field's guard, unless it has one.
   */
  private static void inheritAllow(
      ActionSymbol action,
      String name,
      Expression value,
      FieldTypeReader types,
      Map<String, Input> inputs) {
    Declaration field = requireNonNull(action.entity().fields().get(name)).declared();
    if (!field.has("allow") || !(types.read(field) instanceof FieldType.Ref guarded)) {
      return;
    }
    for (List<String> steps : OwnFieldChecker.pathsFrom(value, "input")) {
      Input input = inputs.get(steps.get(0));
      FieldType type = input == null ? null : input.type();
      if (type instanceof FieldType.Ref ref
          && ref.to().equals(guarded.to())
          && ref.allow() == null) {
        inputs.put(
            steps.get(0),
            InputResolver.link(requireNonNull(action.inputs().get(steps.get(0))), guarded));
      } else if (type instanceof FieldType.Text && value.type() == ValueType.Scalar.STRING) {
        action
            .declared()
            .errorInValue(
                "set",
                "The input '%s' would get past the 'allow' of '%s'. Make it a ref."
                    .formatted(steps.get(0), name));
      }
    }
  }

  private Stream<Check> rule(ActionSymbol action, Declaration rule, ExpressionScope scope) {
    LocatedExpression condition = expressions.condition(rule, "check", scope);
    return context.check(
        rule, condition, action.entity().module(), action.facet(), ErrorCode.RULE_FAILED);
  }

  private Map<String, Evidence> evidence(Declaration action, ExpressionScope scope) {
    Map<String, Evidence> evidence = new LinkedHashMap<>();
    for (Declaration each : action.children("evidence")) {
      evidence.put(
          each.name(),
          new Evidence(
              each.name(),
              each.token(),
              LocatedExpression.expressionOf(expressions.condition(each, "when", scope)),
              each.strings("mediaTypes").stream().map(type -> mediaType(each, type)).toList(),
              each.integer("maxBytes", 1, MAX_EVIDENCE_BYTES, DEFAULT_EVIDENCE_BYTES)));
    }
    return Collections.unmodifiableMap(evidence);
  }

  private static String mediaType(Declaration evidence, SourceString type) {
    if (!type.text().matches("\\*/\\*|[\\w.+-]{1,127}/([\\w.+-]{1,127}|\\*)")) {
      evidence.error(
          type.position(), type.quoted() + " is not a media type, such as application/pdf.");
    }
    return type.text().toLowerCase(Locale.ROOT);
  }

  private Map<String, Expression> set(ActionSymbol action, ExpressionScope scope) {
    Declaration declared = action.declared();
    if (action.kind() == Kind.DELETE) {
      declared.forbid("does not apply to 'delete'", "set");
    }
    Map<String, Expression> set = new TreeMap<>();
    for (SourceNode.Entry entry : declared.entries("set")) {
      FieldSymbol field = writable(action, SourceString.keyOf(entry));
      var target =
          new AssignmentChecker.Target(
              "The field '" + entry.key() + "'",
              field == null ? null : field.type(),
              field != null && field.isRequired());
      LocatedExpression value = expressions.typed(entry.value(), declared.token(), scope, target);
      if (value != null && field != null) {
        set.put(entry.key(), value.expression());
      }
    }
    return Collections.unmodifiableMap(set);
  }

  private static @Nullable FieldSymbol writable(ActionSymbol action, SourceString name) {
    if (!action.declared().checkKnown(name, "field", action.entity().readableFields())) {
      return null;
    }
    FieldSymbol field = action.entity().fields().get(name.text());
    String reason = field == null ? "Docket keeps it" : whyNotWritable(action, field);
    if (reason == null) {
      return field;
    }
    action
        .declared()
        .error(name.position(), "This action cannot write " + name.quoted() + ": " + reason + ".");
    return null;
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
    boolean moves =
        action.declared().has("to")
            && field.name().equals(action.facet().body().string("lifecycle"));
    return moves ? "'to' writes it already" : null;
  }

  private List<Emit> emit(Declaration action, ExpressionScope scope) {
    return action.entries("emit").stream()
        .sorted(Comparator.comparing(SourceNode.Entry::key))
        .map(event -> event(action, event, scope))
        .toList();
  }

  private Emit event(Declaration action, SourceNode.Entry event, ExpressionScope scope) {
    String token = action.token() + "." + event.key();
    NameRule.DOTTED.check(SourceString.keyOf(event), action);
    if (!(event.value() instanceof SourceNode.Mapping) && !Declaration.isNull(event.value())) {
      action.error(
          event.value().position(), "An event must be a mapping of its fields to expressions.");
    }
    SourceNode condition =
        event.value() instanceof SourceNode.Mapping body ? body.get("when") : null;
    var target = new AssignmentChecker.Target("'when'", FieldType.Plain.BOOLEAN, true);
    List<SourceNode.Entry> fields =
        Declaration.entriesOf(event.value()).stream()
            .filter(field -> !field.key().equals("when"))
            .toList();
    return new Emit(
        event.key(),
        token,
        LocatedExpression.expressionOf(expressions.typed(condition, token, scope, target)),
        expressions.jsonValues(action, fields, scope));
  }
}
