package dev.docket.link;

import static java.util.Objects.requireNonNullElse;

import dev.docket.blueprint.EffectDeclaration;
import dev.docket.blueprint.FieldType;
import dev.docket.expression.Expression;
import dev.docket.expression.ValueType;
import dev.docket.link.Installed.EffectAdapter;
import dev.docket.link.Outline.ActionPart;
import dev.docket.source.Node;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Links an action's effects, against what their adapters can do. */
final class Effects {
  private static final Duration MAX_DELAY = Duration.ofDays(36_500);

  private final Context context;
  private final Expressions expressions;
  private final Calls calls;

  Effects(Context context, Calls calls) {
    this.context = context;
    this.expressions = context.expressions();
    this.calls = calls;
  }

  List<EffectDeclaration> link(ActionPart action, Sight sight) {
    return action.declared().children("effects").stream()
        .sorted(Comparator.comparing(Declaration::name))
        .map(effect -> effect(action, effect, sight))
        .toList();
  }

  static void reportMissing(Declaration in, Word name, String what, Collection<String> installed) {
    String nearest = Spelling.nearest(name.text(), installed);
    in.fault(
        name.position(),
        "The %s %s is not installed. Installed: %s."
            .formatted(
                what, name.quoted(), installed.isEmpty() ? "none" : String.join(", ", installed)),
        nearest);
  }

  private EffectDeclaration effect(ActionPart action, Declaration effect, Sight sight) {
    checkAdapter(effect);
    if (effect.has("at")) {
      effect.refuse("cannot stand beside 'at'", "delay");
    }
    var moment = new Fit.Target("'at'", FieldType.Plain.TIMESTAMP, true);
    return new EffectDeclaration(
        effect.name(),
        effect.token(),
        requireNonNullElse(effect.string("adapter"), ""),
        target(effect),
        Compiled.expressionOf(expressions.condition(effect, "when", sight)),
        expressions.published(effect, effect.entries("payload"), sight),
        delay(effect),
        Compiled.expressionOf(expressions.typed(effect.node("at"), effect.token(), sight, moment)),
        holdsWhile(action, effect),
        effect.has("attempts")
            ? (int) effect.whole("attempts", 1, EffectDeclaration.MAX_ATTEMPTS, 1)
            : null,
        calls.returning(action, effect.one("send"), sight),
        calls.returning(
            action, effect.one("onSuccess"), sight.with("result", ValueType.Scalar.DYNAMIC)),
        calls.returning(
            action, effect.one("onFailure"), sight.with("failure", ValueType.Scalar.DYNAMIC)));
  }

  private void checkAdapter(Declaration effect) {
    Word name = effect.text("adapter");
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
      effect.refuse("does not apply to " + name.text(), "send");
    }
    checkPayload(effect, name.text(), adapter);
  }

  private static void checkPayload(Declaration effect, String name, EffectAdapter adapter) {
    Collection<Node.Entry> entries = effect.entries("payload");
    List<String> others =
        requireNonNullElse(
            adapter.allowedPayload(), entries.stream().map(Node.Entry::key).toList());
    List<String> allowed =
        Stream.concat(adapter.requiredPayload().stream(), others.stream()).toList();
    Set<String> given = ConstantValues.byName(effect, entries, "payload key", allowed).keySet();
    adapter.requiredPayload().stream()
        .filter(key -> !given.contains(key))
        .forEach(key -> effect.fault("%s needs '%s' under 'payload'.".formatted(name, key)));
  }

  private static @Nullable String target(Declaration effect) {
    Word target = effect.text("target");
    if (target != null && target.text().contains(":")) {
      effect.fault(
          target.position(),
          "A target is a name that the deployment's configuration resolves, never an address.");
    } else if (target != null) {
      NameRule.STEP.check(target, effect);
    }
    return effect.string("target");
  }

  private @Nullable Expression holdsWhile(ActionPart action, Declaration effect) {
    Sight sight =
        Sight.timeless("An effect's 'while'", "self", action.entity().name(), action.facet());
    Compiled condition = expressions.condition(effect, "while", sight);
    if (condition != null) {
      new OwnReads(context.outline()).check(condition, "self", action.entity(), false);
    }
    return Compiled.expressionOf(condition);
  }

  private static @Nullable Duration delay(Declaration effect) {
    String text = effect.string("delay");
    Duration delay = text == null ? null : parseDuration(text);
    if (text != null && (delay == null || delay.isNegative() || delay.compareTo(MAX_DELAY) > 0)) {
      effect.faultInValue(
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
