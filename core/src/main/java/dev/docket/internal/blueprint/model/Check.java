package dev.docket.internal.blueprint.model;

import dev.docket.error.Problem;
import dev.docket.internal.blueprint.expression.Expression;
import org.jspecify.annotations.Nullable;

/**
 * A named condition: a rule, a guard or an invariant.
 *
 * @param facet whose {@code params} it reads, if it belongs to one
 * @param error what a failure gives, with the token set: the module's error or the stage's default
 */
public record Check(String token, @Nullable String facet, Expression condition, Problem error) {}
