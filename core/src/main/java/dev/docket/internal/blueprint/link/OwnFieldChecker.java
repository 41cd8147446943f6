package dev.docket.internal.blueprint.link;

import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.List;

/**
 * Checks that an expression reads only an instance's own fields. Docket evaluates such an
 * expression again only when that instance changes, so anything that it read elsewhere could go
 * stale unnoticed.
 */
final class OwnFieldChecker {
  private final SymbolTable symbols;

  OwnFieldChecker(SymbolTable symbols) {
    this.symbols = symbols;
  }

  /**
   * Reports each path from the variable that leaves the instance.
   *
   * @param members whether the own fields of its collections' members may be read too
   */
  void check(LocatedExpression compiled, String variable, EntitySymbol entity, boolean members) {
    for (List<String> steps : pathsFrom(compiled.expression(), variable)) {
      follow(compiled, entity, steps, members);
    }
  }

  /** Each path that starts at the variable, as its steps after it. */
  static List<List<String>> pathsFrom(Expression expression, String variable) {
    return expression.paths().stream()
        .filter(path -> path.startsWith(variable + "."))
        .sorted()
        .map(path -> List.of(path.substring(variable.length() + 1).split("\\.", -1)))
        .toList();
  }

  private void follow(
      LocatedExpression compiled, EntitySymbol entity, List<String> steps, boolean members) {
    FieldSymbol field = steps.isEmpty() ? null : entity.fields().get(steps.get(0));
    if (field == null) {
      return;
    }
    String place = compiled.scope().place();
    if (field.memberEntity() != null && members) {
      follow(compiled, symbols.entity(field.memberEntity()), steps.subList(1, steps.size()), false);
    } else if (field.memberEntity() != null) {
      compiled.error(
          compiled.offsetOf(field.name()),
          "%s cannot read the collection '%s'. Read a count or a sum of it."
              .formatted(place, field.name()));
    } else if (field.type() instanceof FieldType.Ref
        && steps.size() > 1
        && !steps.get(1).equals("id")) {
      compiled.error(
          compiled.offsetOf(steps.get(1)),
          "%s reads only an instance's own fields: of the ref '%s', only its id."
              .formatted(place, field.name()));
    }
  }
}
