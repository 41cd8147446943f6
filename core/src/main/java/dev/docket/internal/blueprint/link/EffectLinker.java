package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.NameRule;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.ConstantReader;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.link.Installed;
import dev.docket.link.Installed.EffectAdapter;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Links an action's effects, against what their adapters can do. */
final class EffectLinker {
  private static final Duration MAX_DELAY = Duration.ofDays(36_500);

  private final LinkContext context;
  private final ExpressionLinker expressions;
  private final CallLinker calls;

  EffectLinker(LinkContext context, CallLinker calls) {
    this.context = context;
    this.expressions = context.expressions();
    this.calls = calls;
  }

  List<EffectDeclaration> link(ActionSymbol action, ExpressionScope scope) {
    return action.declared().children("effects").stream()
        .sorted(Comparator.comparing(Declaration::name))
        .map(effect -> effect(action, effect, scope))
        .toList();
  }

  static void reportMissing(
      Declaration in, SourceString name, String what, Collection<String> installed) {
    String nearest = Spelling.nearest(name.text(), installed);
    in.error(
        name.position(),
        "The %s %s is not installed. Installed: %s."
            .formatted(
                what, name.quoted(), installed.isEmpty() ? "none" : String.join(", ", installed)),
        nearest);
  }

  private EffectDeclaration effect(ActionSymbol action, Declaration effect, ExpressionScope scope) {
    checkAdapter(effect);
    if (effect.has("at")) {
      effect.forbid("cannot stand beside 'at'", "delay");
    }
    var moment = new AssignmentChecker.Target("'at'", FieldType.Plain.TIMESTAMP, true);
    return new EffectDeclaration(
        effect.name(),
        effect.token(),
        requireNonNullElse(effect.string("adapter"), ""),
        target(effect),
        LocatedExpression.expressionOf(expressions.condition(effect, "when", scope)),
        expressions.jsonValues(effect, effect.entries("payload"), scope),
        delay(effect),
        LocatedExpression.expressionOf(
            expressions.typed(effect.node("at"), effect.token(), scope, moment)),
        holdsWhile(action, effect),
        effect.has("attempts")
            ? (int) effect.integer("attempts", 1, EffectDeclaration.MAX_ATTEMPTS, 1)
            : null,
        calls.deferredCall(action, effect.onlyChild("send"), scope),
        calls.deferredCall(
            action, effect.onlyChild("onSuccess"), scope.with("result", ValueType.Scalar.DYNAMIC)),
        calls.deferredCall(
            action,
            effect.onlyChild("onFailure"),
            scope.with("failure", ValueType.Scalar.DYNAMIC)));
  }

  private void checkAdapter(Declaration effect) {
    SourceString name = effect.text("adapter");
    Installed installed = context.installed();
    if (name == null || installed == null) {
      return;
    }
    EffectAdapter adapter = installed.effects().get(name.text());
    if (adapter == null) {
      reportMissing(effect, name, "adapter", installed.effects().keySet());
      return;
    }
    if (adapter.needsTarget()) {
      effect.require("target");
    }
    if (adapter.takesSend()) {
      effect.require("send");
    } else {
      effect.forbid("does not apply to " + name.text(), "send");
    }
    checkPayload(effect, name.text(), adapter);
  }

  private static void checkPayload(Declaration effect, String name, EffectAdapter adapter) {
    Collection<SourceNode.Entry> entries = effect.entries("payload");
    List<String> others =
        requireNonNullElse(
            adapter.allowedPayload(), entries.stream().map(SourceNode.Entry::key).toList());
    List<String> allowed =
        Stream.concat(adapter.requiredPayload().stream(), others.stream()).toList();
    Set<String> given = ConstantReader.byName(effect, entries, "payload key", allowed).keySet();
    adapter.requiredPayload().stream()
        .filter(key -> !given.contains(key))
        .forEach(key -> effect.error("%s needs '%s' under 'payload'.".formatted(name, key)));
  }

  private static @Nullable String target(Declaration effect) {
    SourceString target = effect.text("target");
    if (target != null && target.text().contains(":")) {
      effect.error(
          target.position(),
          "A target is a name that the deployment's configuration resolves, never an address.");
    } else if (target != null) {
      NameRule.STEP.check(target, effect);
    }
    return effect.string("target");
  }

  private @Nullable Expression holdsWhile(ActionSymbol action, Declaration effect) {
    ExpressionScope scope =
        ExpressionScope.stateOnly(
            "An effect's 'while'", "self", action.entity().name(), action.facet());
    LocatedExpression condition = expressions.condition(effect, "while", scope);
    if (condition != null) {
      new OwnFieldChecker(context.symbols()).check(condition, "self", action.entity(), false);
    }
    return LocatedExpression.expressionOf(condition);
  }

  private static @Nullable Duration delay(Declaration effect) {
    String text = effect.string("delay");
    Duration delay = text == null ? null : parseDuration(text);
    if (text != null && (delay == null || delay.isNegative() || delay.compareTo(MAX_DELAY) > 0)) {
      effect.errorInValue(
          "delay",
          "'delay' must be an ISO 8601 duration in weeks, days or less, such as PT15M or P2D, of at most 100 years.");
    }
    return delay;
  }

  /** Months and years have no fixed length, so they are not taken. */
  private static @Nullable Duration parseDuration(String text) {
    try {
      return text.matches("P[0-9]{1,4}W")
          ? Duration.parse(text.replace("W", "D")).multipliedBy(7)
          : Duration.parse(text);
    } catch (DateTimeException malformed) {
      return null;
    }
  }
}
