package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.ActionDeclaration.Emit;
import dev.docket.internal.blueprint.model.ActionDeclaration.Evidence;
import dev.docket.internal.blueprint.model.Cascade;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.blueprint.symbol.InputResolver;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.InputSymbol;
import dev.docket.internal.blueprint.template.LocalFormats;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Links actions. Checks stay in the order written. Inputs, writes, events, effects and outputs are
 * sorted by name, because the revision ignores their order and two programs with one revision must
 * decide alike.
 */
final class ActionLinker {
  static final long DEFAULT_EVIDENCE_BYTES = 10L * 1024 * 1024;
  static final long MAX_EVIDENCE_BYTES = 1024L * 1024 * 1024;

  private final LinkContext context;
  private final ExpressionLinker expressions;
  private final GuardAndPolicyLinker guardsAndPolicies;
  private final CallLinker calls;
  private final EffectLinker effects;
  private final PublicationLinker publication;

  /** By the ref's target and then its token, since the revision ignores the order of the source. */
  private final Map<String, Map<String, Cascade>> cascades = new HashMap<>();

  ActionLinker(LinkContext context, LocalFormats formats, PublicationLinker publication) {
    this.publication = publication;
    this.context = context;
    this.expressions = context.expressions();
    this.guardsAndPolicies = new GuardAndPolicyLinker(context);
    this.calls = new CallLinker(context, expressions);
    this.effects =
        new EffectLinker(expressions, calls, new TemplateLinker(context.symbols(), formats));
  }

  Map<String, ActionDeclaration> link() {
    for (EntitySymbol entity : context.symbols().entities().values()) {
      entity.fields().values().forEach(field -> addCascade(entity, field));
    }
    Map<String, ActionDeclaration> actions = new LinkedHashMap<>();
    context.symbols().actions().forEach((name, symbol) -> actions.put(name, action(symbol)));
    return Collections.unmodifiableMap(actions);
  }

  private void addCascade(EntitySymbol entity, FieldSymbol field) {
    SourceString onDelete = field.declared().text("onDelete");
    if (onDelete != null
        && field.type() instanceof FieldType.Ref ref
        && field
            .declared()
            .checkKnown(onDelete, "onDelete", List.of(Cascade.CASCADE, Cascade.CLEAR))) {
      boolean clears = onDelete.text().equals(Cascade.CLEAR);
      String token = field.declared().token() + ".onDelete";
      var call =
          new ActionCall(token, Cascade.action(entity.name(), clears), null, Map.of(), Map.of());
      cascades
          .computeIfAbsent(ref.to(), target -> new TreeMap<>())
          .put(token, new Cascade(entity.name(), field.name(), clears, call));
    }
  }

  private ActionDeclaration action(ActionSymbol symbol) {
    Declaration declared = symbol.declared();
    ExpressionScope scope = ExpressionScope.of(symbol);
    FieldSymbol lifecycle = symbol.lifecycle();
    SourceString formerName = declared.text("renamedFrom");
    Map<String, Expression> set = set(symbol, scope.withNext());
    List<Emit> events = emit(declared, scope);
    return new ActionDeclaration(
        symbol.name(),
        symbol.entity().name(),
        symbol.facet().name(),
        symbol.kind(),
        declared.label(),
        formerName == null ? null : formerName.qualifiedBy(symbol.facet().name()).text(),
        inputs(symbol, scope, set),
        context
            .symbols()
            .rolesOf(
                symbol.imports()
                    ? requireNonNull(symbol.entity().declared().onlyChild("import"))
                    : declared),
        expressions.condition(declared, "allow", scope),
        guardsAndPolicies.policies(symbol),
        guardsAndPolicies.guards(symbol),
        lifecycle == null ? null : lifecycle.name(),
        declared.strings("from").stream().map(SourceString::text).toList(),
        declared.string("to"),
        declared.children("rules").stream()
            .flatMap(
                rule -> context.check(rule, scope, symbol.facet().name(), ErrorCode.RULE_FAILED))
            .toList(),
        evidence(declared, scope),
        set,
        calls.steps(symbol, scope),
        symbol.kind() == ActionDeclaration.Kind.DELETE
            ? List.copyOf(cascades.getOrDefault(symbol.entity().name(), Map.of()).values())
            : List.of(),
        events,
        publication.addTo(effects.link(symbol, scope), declared, events),
        expressions.jsonValues(declared, declared.entries("output"), scope));
  }

  private Map<String, Input> inputs(
      ActionSymbol action, ExpressionScope scope, Map<String, Expression> set) {
    FieldTypeReader types = context.typeReader(action.entity().module(), scope);
    Map<String, Input> inputs = new TreeMap<>();
    for (InputSymbol symbol : action.inputs().values()) {
      // A symbol's ref has no `allow`, and an import is bound by none.
      FieldType type = action.imports() ? symbol.type() : types.read(symbol.declared());
      if (type != null) {
        inputs.put(symbol.declared().name(), InputResolver.link(symbol, type));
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
    for (List<String> steps : value.pathsFrom("input")) {
      Input input = inputs.get(steps.get(0));
      FieldType type = input == null ? null : input.type();
      if (type instanceof FieldType.Ref ref
          && ref.to().equals(guarded.to())
          && ref.allow() == null) {
        inputs.put(
            steps.get(0),
            InputResolver.link(requireNonNull(action.inputs().get(steps.get(0))), guarded));
      }
    }
  }

  private Map<String, Evidence> evidence(Declaration action, ExpressionScope scope) {
    Map<String, Evidence> evidence = new LinkedHashMap<>();
    for (Declaration each : action.children("evidence")) {
      List<String> mediaTypes =
          each.strings("mediaTypes").stream()
              .map(type -> type.text().toLowerCase(Locale.ROOT))
              .toList();
      long maxBytes = each.integer("maxBytes", 1, MAX_EVIDENCE_BYTES, DEFAULT_EVIDENCE_BYTES);
      Expression when = expressions.condition(each, "when", scope);
      evidence.put(
          each.name(), new Evidence(each.name(), each.token(), when, mediaTypes, maxBytes));
    }
    return Collections.unmodifiableMap(evidence);
  }

  private Map<String, Expression> set(ActionSymbol action, ExpressionScope scope) {
    Declaration declared = action.declared();
    Map<String, Expression> set = new TreeMap<>();
    for (SourceNode.Entry entry : declared.entries("set")) {
      declared.checkKnown(SourceString.keyOf(entry), "field", action.entity().readableFields());
      FieldSymbol field = action.entity().fields().get(entry.key());
      var target = field == null ? null : AssignmentTarget.of(field);
      Expression value = expressions.typed(entry.value(), declared.token(), scope, target);
      if (value != null && field != null) {
        set.put(entry.key(), value);
      }
    }
    return Collections.unmodifiableMap(set);
  }

  private List<Emit> emit(Declaration action, ExpressionScope scope) {
    return action.entries("emit").stream()
        .sorted(Comparator.comparing(SourceNode.Entry::key))
        .map(event -> event(action, event, scope))
        .toList();
  }

  private Emit event(Declaration action, SourceNode.Entry event, ExpressionScope scope) {
    String token = action.token() + "." + event.key();
    if (!(event.value() instanceof SourceNode.Mapping) && !Declaration.isNull(event.value())) {
      action.error(
          event.value().position(), "An event must be a mapping of its fields to expressions.");
    }
    SourceNode condition =
        event.value() instanceof SourceNode.Mapping body ? body.get("when") : null;
    var target = AssignmentTarget.ofKey("when", FieldType.Plain.BOOLEAN);
    List<SourceNode.Entry> fields =
        Declaration.entriesOf(event.value()).stream()
            .filter(field -> !field.key().equals("when"))
            .toList();
    Expression when = expressions.typed(condition, token, scope, target);
    return new Emit(event.key(), token, when, expressions.jsonValues(action, fields, scope));
  }
}
