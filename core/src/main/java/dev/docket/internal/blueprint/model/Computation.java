package dev.docket.internal.blueprint.model;

import dev.docket.internal.blueprint.expression.Expression;
import org.jspecify.annotations.Nullable;

/**
 * How a computed field gets its value. Its expressions may also read {@code config} and the facet's
 * {@code params}.
 */
public sealed interface Computation {
  /** An expression over the instance's own fields, read as {@code self}. */
  record Derive(Expression expression) implements Computation {}

  /**
   * A sum of the members' {@code field}, or their count if that is null, over those that meet
   * {@code where}. It is kept by adding differences, so a sum's type has at least its members'
   * scale: the linker states a coarser one as {@link Rounded} over a hidden exact one.
   */
  record Rollup(String collection, @Nullable String field, @Nullable Expression where)
      implements Computation {}

  /** Another field of the same instance, rounded half-even to this field's type. */
  record Rounded(String field) implements Computation {}
}
