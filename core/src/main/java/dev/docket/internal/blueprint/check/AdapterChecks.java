package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.link.Installed;
import dev.docket.link.Installed.EffectAdapter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * Checks effects, bound policies and functions, and inbound routes against the adapters that are
 * installed.
 */
final class AdapterChecks {

  private AdapterChecks() {}

  static void run(CompiledProgram program, Installed installed) {
    for (Declaration module : program.symbols().modules().values()) {
      module
          .children("policies")
          .forEach(each -> checkBinding(each, "policy", installed.policies()));
      module
          .children("functions")
          .forEach(each -> checkBinding(each, "function", installed.functions()));
      for (Declaration route : module.children("inbound")) {
        checkTarget(route);
        SourceString verifier = route.text("verify");
        if (verifier != null && !installed.verifiers().contains(verifier.text())) {
          reportMissing(route, verifier, "verifier", installed.verifiers());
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
    program
        .declared()
        .children("publish")
        .forEach(each -> checkPublication(each, program, installed));
  }

  private static void checkPublication(
      Declaration publication, CompiledProgram program, Installed installed) {
    checkTarget(publication);
    Set<String> emitted =
        program.symbols().actions().values().stream()
            .flatMap(action -> action.declared().entries("emit").stream())
            .map(SourceNode.Entry::key)
            .collect(Collectors.toCollection(TreeSet::new));
    publication.strings("events").forEach(name -> publication.checkKnown(name, "event", emitted));
    SourceString name = publication.text("adapter");
    if (name == null) {
      return;
    }
    EffectAdapter adapter = installed.effects().get(name.text());
    if (adapter == null) {
      reportMissing(publication, name, "adapter", installed.effects().keySet());
    } else if (adapter.takesSend()
        || adapter.template() == Installed.TemplateUse.REQUIRED
        || adapter.allowedPayload() != null
        || !adapter.requiredPayload().isEmpty()) {
      publication.error(
          name.position(),
          "'publish' needs an adapter that takes any payload, such as kafka@1 or webhook@1.");
    } else if (adapter.needsTarget()) {
      publication.require("target");
    }
  }

  private static void checkBinding(Declaration declared, String what, List<String> installed) {
    SourceString use = declared.text("use");
    if (use != null && !installed.contains(use.text())) {
      reportMissing(declared, use, what, installed);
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
    switch (adapter.template()) {
      case NONE -> effect.forbid("does not apply to " + name.text(), "template");
      case REQUIRED -> effect.require("template");
      case OPTIONAL -> {}
    }
    checkPayload(effect, name.text(), adapter);
  }

  /** Beside a template, {@link TemplateChecks} finds the keys that nothing reads. */
  private static void checkPayload(Declaration effect, String name, EffectAdapter adapter) {
    Collection<SourceNode.Entry> entries = effect.entries("payload");
    List<String> allowed = new ArrayList<>(adapter.requiredPayload());
    if (adapter.allowedPayload() == null || effect.mentions("template")) {
      entries.forEach(entry -> allowed.add(entry.key()));
    } else {
      allowed.addAll(adapter.allowedPayload());
    }
    for (SourceNode.Entry entry : entries) {
      if (entry.key().equals("html")
          && adapter.template() != Installed.TemplateUse.NONE
          && adapter.allowedPayload() != null
          && !adapter.allowedPayload().contains("html")) {
        effect.error(
            entry.position(),
            "HTML comes from a template, which escapes each value. Put it under the module's 'templates', and name it in the effect's 'template'.");
        allowed.add(entry.key());
      }
    }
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
