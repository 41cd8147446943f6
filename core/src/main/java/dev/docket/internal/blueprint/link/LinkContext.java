package dev.docket.internal.blueprint.link;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.symbol.ActionNameResolver;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state that all linking passes share.
 *
 * @param calls collects each call whose action was resolved
 */
record LinkContext(
    SymbolTable symbols,
    StructTypes structs,
    ExpressionLinker expressions,
    ActionNameResolver actionNames,
    ErrorCatalog errorCatalog,
    List<CallSite> calls) {

  /** A type reader that also compiles each ref's {@code allow}, in the given scope. */
  FieldTypeReader typeReader(String module, ExpressionScope scope) {
    return new FieldTypeReader(
        symbols.entities().keySet(),
        module,
        (ref, entity) ->
            expressions.condition(
                ref, "allow", scope.with("ref", new ValueType.StructType(entity))));
  }

  /**
   * Links a rule, a guard, an invariant or an inline policy. The result is empty if its condition
   * did not compile.
   */
  Stream<Check> check(
      Declaration declared, ExpressionScope scope, @Nullable String facet, ErrorCode fallback) {
    Expression condition = expressions.condition(declared, "check", scope);
    Problem error = errorCatalog.errorOf(declared, fallback);
    return condition == null
        ? Stream.empty()
        : Stream.of(new Check(declared.token(), facet, condition, error));
  }
}
