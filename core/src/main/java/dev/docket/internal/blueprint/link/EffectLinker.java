package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Links an action's effects. */
record EffectLinker(ExpressionLinker expressions, CallLinker calls, TemplateLinker templates) {
  private static final Duration MAX_DELAY = Duration.ofDays(36_500);

  List<EffectDeclaration> link(ActionSymbol action, ExpressionScope scope) {
    return action.declared().children("effects").stream()
        .sorted(Comparator.comparing(Declaration::name))
        .map(effect -> effect(action, effect, scope))
        .toList();
  }

  private EffectDeclaration effect(ActionSymbol action, Declaration effect, ExpressionScope scope) {
    var moment = AssignmentTarget.ofKey("at", FieldType.Plain.TIMESTAMP);
    var instanceOnly =
        ExpressionScope.stateOnly(
            "An effect's 'while'", "self", action.entity().name(), action.facet());
    return new EffectDeclaration(
        effect.name(),
        effect.token(),
        requireNonNullElse(effect.string("adapter"), ""),
        target(effect),
        templates.of(effect),
        expressions.condition(effect, "when", scope),
        expressions.jsonValues(effect, effect.entries("payload"), scope),
        delay(effect),
        expressions.typed(effect.node("at"), effect.token(), scope, moment),
        expressions.condition(effect, "while", instanceOnly),
        effect.has("attempts")
            ? (int) effect.integer("attempts", 1, EffectDeclaration.MAX_ATTEMPTS, 1)
            : null,
        calls.deferredCall(action, effect.onlyChild("send"), scope),
        calls.deferredCall(action, effect.onlyChild("onSuccess"), scope.inReturn("result")),
        calls.deferredCall(action, effect.onlyChild("onFailure"), scope.inReturn("failure")));
  }

  /** A PDF always has a target, so that an operator can add fonts for one already planned. */
  private static @Nullable String target(Declaration effect) {
    return !effect.has("target") && EffectDeclaration.PDF.equals(effect.string("adapter"))
        ? "pdf"
        : effect.string("target");
  }

  private static @Nullable Duration delay(Declaration effect) {
    String text = effect.string("delay");
    Duration delay = text == null ? null : parseDuration(text);
    if (text != null
        && (delay == null
            || delay.isNegative()
            || effect.exceeds(delay.toSeconds(), MAX_DELAY.toSeconds()))) {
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
