package dev.docket.internal.action.decision.context;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.Entity;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A scope with one more name, which hides any that the outer scope has. */
public record ScopeBinding(EvaluationScope outer, String name, @Nullable Object value)
    implements EvaluationScope {
  /** Puts a facet's parameters in scope. */
  public static EvaluationScope params(
      EvaluationScope outer, Entity entity, @Nullable String facet) {
    return facet == null ? outer : new ScopeBinding(outer, "params", params(entity, facet));
  }

  static Struct params(Entity entity, String facet) {
    return name -> requireNonNull(entity.facets().get(facet), facet).params().get(name);
  }

  /** Whether the expression could read the name. */
  public static boolean reads(Expression expression, String name) {
    return expression.paths().stream()
        .anyMatch(path -> path.equals(name) || path.startsWith(name + "."));
  }

  @Override
  public @Nullable Object variable(String variable) {
    return variable.equals(name) ? value : outer.variable(variable);
  }

  @Override
  public StepBudget budget() {
    return outer.budget();
  }

  @Override
  public LanguageVersion language() {
    return outer.language();
  }

  @Override
  public long next(String sequence) {
    return outer.next(sequence);
  }

  @Override
  public @Nullable Object answer(DeclaredFunction function, Map<String, Object> arguments) {
    return outer.answer(function, arguments);
  }
}
