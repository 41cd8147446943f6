package dev.docket.internal.blueprint.link;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.symbol.ActionNameResolver;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.link.Installed;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state that all linking passes share.
 *
 * @param installed null when a stored program is linked again
 */
public record LinkContext(
    SymbolTable symbols,
    ExpressionLinker expressions,
    ActionNameResolver actionNames,
    ErrorCatalog errorCatalog,
    @Nullable Installed installed) {
  /** A type reader that also compiles each ref's {@code allow}, in the given scope. */
  FieldTypeReader typeReader(String module, ExpressionScope scope) {
    return new FieldTypeReader(
        symbols.entities().keySet(),
        module,
        (ref, entity) ->
            LocatedExpression.expressionOf(
                expressions.condition(
                    ref, "allow", scope.with("ref", new ValueType.StructType(entity)))));
  }

  /**
   * Links a rule, a guard, an invariant or an inline policy. The result is empty if its condition
   * did not compile.
   */
  Stream<Check> check(
      Declaration declared,
      @Nullable LocatedExpression condition,
      String module,
      SymbolTable.@Nullable FacetSymbol facet,
      ErrorCode fallback) {
    Problem error = errorCatalog.errorOf(declared, module, fallback);
    return Stream.ofNullable(condition)
        .map(
            found ->
                new Check(
                    declared.token(),
                    facet == null ? null : facet.name(),
                    found.expression(),
                    error));
  }
}
