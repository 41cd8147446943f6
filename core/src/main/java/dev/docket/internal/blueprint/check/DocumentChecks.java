package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.link.TemplateSource;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.EffectDeclaration;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.link.Installed;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks templates, and the effects that send or print them. The program must have compiled. */
final class DocumentChecks {
  private static final Pattern RESOURCE =
      Pattern.compile(
          "(?i)<link\\s|@import\\s|@font-face|(\\bsrc=|\\burl\\()[\"']?+(?!data:|\\{\\{)");

  private DocumentChecks() {}

  static void run(CompiledProgram program, Installed installed) {
    Map<String, TemplateSource> sources = TemplateSource.byName(program.symbols());
    for (TemplateSource source : sources.values()) {
      NameRule.SEGMENT.check(SourceString.keyOf(source.entry()), source.module());
    }
    Set<String> printed = new TreeSet<>();
    for (var action : program.symbols().actions().values()) {
      for (Declaration declared : action.declared().children("effects")) {
        EffectDeclaration effect =
            requireNonNull(program.actions().get(action.name())).effect(declared.name());
        if (effect.template() != null) {
          Set<String> used =
              new TemplateChecks(
                      sources, effect, PayloadShape.of(effect.payload(), program.structs()))
                  .run(
                      effect.template(),
                      declared,
                      requireNonNull(installed.effects().get(effect.adapter())));
          if (effect.adapter().equals(EffectDeclaration.PDF)) {
            printed.addAll(used);
          }
        }
        if (effect.adapter().equals("email@1")) {
          checkAttachments(declared, effect);
        } else if (effect.adapter().equals(EffectDeclaration.PDF)
            && !passesFile(effect.onSuccess())) {
          declared.error(
              "The PDF would be lost. Have 'onSuccess' send result.file to an action that stores it.");
        }
      }
    }
    for (String name : printed) {
      requireNonNull(sources.get(name))
          .warnAt(
              RESOURCE,
              "A PDF fetches nothing, so this is left out. An image can be a base64 data: address, and a font one of the target's.",
              program.diagnostics());
    }
  }

  private static boolean passesFile(@Nullable ActionCall call) {
    return call != null
        && call.payload().values().stream()
            .anyMatch(value -> value.paths().contains("result.file"));
  }

  private static void checkAttachments(Declaration declared, EffectDeclaration effect) {
    for (SourceNode.Entry entry : declared.entries("payload")) {
      Expression value = requireNonNull(effect.payload().get(entry.key()));
      ValueType each =
          value.type() instanceof ValueType.ListType list ? list.element() : value.type();
      if (entry.key().equals("attachments")
          && !each.equals(FileValue.TYPE)
          && each != ValueType.Scalar.NULL
          && each != ValueType.Scalar.DYNAMIC) {
        declared.error(entry.value().position(), "'attachments' takes a file or a list of files.");
      }
    }
  }
}
