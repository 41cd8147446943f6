package dev.docket.internal.blueprint.check;

import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.FieldConstraints;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Checks the spelling of the names that a program declares, and that all its text can be stored.
 */
final class NameChecks {
  private NameChecks() {}

  static void run(CompiledProgram program) {
    Declaration root = program.declared();
    checkStorable(root.source(), root);
    root.walk(NameChecks::checkName);
    Stream.ofNullable(root.text("blueprint")).forEach(name -> NameRule.checkFreeForm(name, root));
    root.strings("roles").forEach(role -> checkRole(role, root));
    root.children("config").forEach(constant -> constant.walk(NameChecks::checkNamesInside));
    for (EntitySymbol entity : program.symbols().entities().values()) {
      entity.facets().values().forEach(facet -> facet.body().walk(NameChecks::checkNamesInside));
    }
  }

  /** Half a surrogate pair has no UTF-8 form, so two such programs could share a revision. */
  private static void checkStorable(SourceNode node, Declaration root) {
    if (node instanceof SourceNode.Sequence sequence) {
      sequence.items().forEach(item -> checkStorable(item, root));
    }
    Declaration.entriesOf(node).forEach(entry -> checkStorable(entry.value(), root));
    Stream.concat(Stream.ofNullable(SourceString.of(node)), keys(node))
        .filter(string -> !FieldConstraints.isStorable(string.text()))
        .forEach(
            string ->
                root.error(
                    string.position(), "Text must not hold U+0000 or half a surrogate pair."));
  }

  private static void checkName(Declaration declared) {
    switch (declared.grammar()) {
      case PROGRAM, REMEDY, STEP, CALL, ITEM -> {}
      case CONFIG, PARAM, FIELD, INPUT, FUNCTION, TYPE ->
          NameRule.IDENTIFIER.check(declared.nameInSource(), declared);
      default -> NameRule.SEGMENT.check(declared.nameInSource(), declared);
    }
  }

  private static void checkRole(SourceString role, Declaration root) {
    NameRule.checkFreeForm(role, root);
    boolean reserved = role.text().equals(Roles.ANYONE) || role.text().startsWith("docket:");
    if (reserved && !SymbolTable.BUILT_IN_ROLES.contains(role.text())) {
      root.error(role.position(), "The role " + role.quoted() + " is reserved.");
    }
  }

  /** The names of choices, of events, and of the members of what is sent out as JSON. */
  private static void checkNamesInside(Declaration declared) {
    Consumer<SourceString> freeForm = name -> NameRule.checkFreeForm(name, declared);
    declared.strings("choices").forEach(freeForm);
    keys(declared.node("output")).forEach(freeForm);
    if (declared.grammar() == Grammar.EFFECT) {
      keys(declared.node("payload")).forEach(freeForm);
    }
    for (SourceNode.Entry event : declared.entries("emit")) {
      NameRule.DOTTED.check(SourceString.keyOf(event), declared);
      keys(event.value()).forEach(freeForm);
    }
  }

  private static Stream<SourceString> keys(@Nullable SourceNode node) {
    return Declaration.entriesOf(node).stream().map(SourceString::keyOf);
  }
}
