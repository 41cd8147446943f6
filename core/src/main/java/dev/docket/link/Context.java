package dev.docket.link;

import dev.docket.blueprint.Check;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.expression.ValueType;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state that all linking passes share.
 *
 * @param installed null when a stored program is linked again
 */
record Context(
    Outline outline,
    Expressions expressions,
    ActionNames actionNames,
    Catalog catalog,
    @Nullable Installed installed) {
  /** A type reader that also compiles each ref's {@code allow}, in the given scope. */
  Types types(String module, Sight sight) {
    return new Types(
        outline.entities().keySet(),
        module,
        (ref, entity) ->
            Compiled.expressionOf(
                expressions.condition(
                    ref, "allow", sight.with("ref", new ValueType.StructType(entity)))));
  }

  /**
   * Links a rule, a guard, an invariant or an inline policy. The result is empty if its condition
   * did not compile.
   */
  Stream<Check> check(
      Declaration declared,
      @Nullable Compiled condition,
      String module,
      Outline.@Nullable FacetPart facet,
      ErrorCode fallback) {
    Problem error = catalog.errorOf(declared, module, fallback);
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
