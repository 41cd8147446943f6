package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.link.Installed;
import dev.docket.link.Installed.EffectAdapter;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Checks effects and external policies against the adapters that are installed. */
final class AdapterChecks {

  private AdapterChecks() {}

  static void run(CompiledProgram program, Installed installed) {
    for (Declaration module : program.symbols().modules().values()) {
      for (Declaration policy : module.children("policies")) {
        SourceString use = policy.text("use");
        if (use != null && !installed.policies().contains(use.text())) {
          reportMissing(policy, use, "policy", installed.policies());
        }
      }
    }
    for (ActionSymbol action : program.symbols().actions().values()) {
      for (Declaration effect : action.declared().children("effects")) {
        checkAdapter(effect, installed);
        checkTarget(effect);
        if (effect.has("at")) {
          effect.forbid("cannot stand beside 'at'", "delay");
        }
      }
    }
  }

  private static void checkTarget(Declaration effect) {
    SourceString target = effect.text("target");
    if (target != null && target.text().contains(":")) {
      effect.error(
          target.position(),
          "A target is a name that the deployment's configuration resolves, never an address.");
    } else if (target != null) {
      NameRule.SEGMENT.check(target, effect);
    }
  }

  private static void checkAdapter(Declaration effect, Installed installed) {
    SourceString name = effect.text("adapter");
    if (name == null) {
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
    Set<String> given = effect.entriesByName("payload", "payload key", allowed).keySet();
    adapter.requiredPayload().stream()
        .filter(key -> !given.contains(key))
        .forEach(key -> effect.error("%s needs '%s' under 'payload'.".formatted(name, key)));
  }

  private static void reportMissing(
      Declaration in, SourceString name, String what, Collection<String> installed) {
    String nearest = Spelling.nearest(name.text(), installed);
    String known = installed.isEmpty() ? "none" : String.join(", ", installed);
    String message =
        "The %s %s is not installed. Installed: %s.".formatted(what, name.quoted(), known);
    in.error(name.position(), message, nearest);
  }
}
