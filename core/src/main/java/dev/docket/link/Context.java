package dev.docket.link;

import dev.docket.blueprint.Check;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.expression.ValueType;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What every pass works with.
 *
 * @param installed null when a stored program is linked again
 */
record Context(
    Outline outline,
    Expressions expressions,
    ActionNames actionNames,
    Catalog catalog,
    @Nullable Installed installed) {
  /** Reads types in full, with each ref's {@code allow} compiled in the given sight. */
  Types types(String module, Sight sight) {
    return new Types(
        outline.entities().keySet(),
        module,
        (ref, entity) ->
            Compiled.expressionOf(
                expressions.condition(
                    ref, "allow", sight.with("ref", new ValueType.StructType(entity)))));
  }

  /** A rule, a guard, an invariant or a written policy. */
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
