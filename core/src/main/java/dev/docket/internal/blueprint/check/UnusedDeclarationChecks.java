package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.link.ExpressionLinker;
import dev.docket.internal.blueprint.link.ExpressionScope;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks the expressions of reusable facets, policies and guards that nothing uses. Their variables
 * have no types, so only their syntax and literals can be checked.
 */
final class UnusedDeclarationChecks {
  private UnusedDeclarationChecks() {}

  static void run(CompiledProgram program) {
    Set<SourceString> usedFacets = new HashSet<>();
    List<Declaration> candidates = new ArrayList<>();
    for (Declaration module : program.symbols().modules().values()) {
      candidates.addAll(module.children("policies"));
    }
    for (EntitySymbol entity : program.symbols().entities().values()) {
      candidates.addAll(entity.declared().children("guards"));
      entity.facets().values().forEach(facet -> usedFacets.add(facet.body().nameInSource()));
    }
    program.declared().children("facets").stream()
        .filter(facet -> !usedFacets.contains(facet.nameInSource()))
        .forEach(candidates::add);
    candidates.forEach(root -> root.walk(each -> compileUnvisited(each, program.expressions())));
  }

  private static void compileUnvisited(Declaration declared, ExpressionLinker expressions) {
    String element = requireNonNullElse(declared.string("as"), "item");
    ExpressionScope scope = ExpressionScope.untyped().with(element, ValueType.Scalar.DYNAMIC);
    declared.grammar().keys().entrySet().stream()
        .flatMap(key -> sourcesOf(declared, key.getKey(), key.getValue().shape()))
        .filter(node -> !expressions.hasVisited(node))
        .forEach(node -> expressions.compile(node, declared.token(), scope, null));
  }

  private static Stream<SourceNode> sourcesOf(Declaration in, String key, Grammar.Shape shape) {
    Stream<SourceNode> values = in.entries(key).stream().map(SourceNode.Entry::value);
    return switch (shape) {
      case EXPRESSION -> Stream.ofNullable(in.node(key));
      case EXPRESSIONS -> values;
      case EVENTS ->
          values
              .flatMap(event -> Declaration.entriesOf(event).stream())
              .map(SourceNode.Entry::value);
      default -> Stream.empty();
    };
  }
}
