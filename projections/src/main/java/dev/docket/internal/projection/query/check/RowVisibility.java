package dev.docket.internal.projection.query.check;

import static java.util.Objects.requireNonNull;

import dev.docket.identity.Actor;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.RowFilter;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A projection's {@code where} for one caller, with each part that reads no row already evaluated.
 */
public final class RowVisibility {
  /** The step budget for all the expressions of one {@code where} together. */
  private static final long MAX_STEPS = 100_000;

  private final @Nullable RowFilter filter;
  private final CallerScope scope;
  private final Map<Expression, Optional<Object>> values = new LinkedHashMap<>();

  RowVisibility(@Nullable RowFilter filter, EffectiveBlueprint program, Actor actor, Instant now) {
    this.filter = filter;
    scope = new CallerScope(program, actor, now, new StepBudget(MAX_STEPS));
    evaluateAll(filter);
  }

  /** Null if the caller sees every row. */
  public @Nullable RowFilter filter() {
    return filter;
  }

  /** Whether the parts that read no row already let this caller see every row. */
  public boolean showsAll() {
    return filter == null || isTrue(filter);
  }

  private boolean isTrue(RowFilter part) {
    if (part instanceof RowFilter.And and) {
      return isTrue(and.left()) && isTrue(and.right());
    }
    if (part instanceof RowFilter.Or or) {
      return isTrue(or.left()) || isTrue(or.right());
    }
    return part instanceof RowFilter.RowIndependent fixed
        && value(fixed.condition()).equals(Optional.of(true));
  }

  /** Empty if the expression failed. */
  public Optional<Object> value(Expression expression) {
    return requireNonNull(values.get(expression));
  }

  /** Two callers of a projection for whom these are equal see the same rows. */
  public List<Object> inputs() {
    return List.of(filter != null, List.copyOf(values.values()));
  }

  /** Whether the caller sees the same rows at another time. */
  public boolean isSameAt(Instant now) {
    return values.equals(new RowVisibility(filter, scope.program(), scope.actor(), now).values);
  }

  private void evaluateAll(@Nullable RowFilter part) {
    if (part instanceof RowFilter.RowIndependent fixed) {
      evaluate(fixed.condition());
    } else if (part instanceof RowFilter.And and) {
      evaluateAll(and.left());
      evaluateAll(and.right());
    } else if (part instanceof RowFilter.Or or) {
      evaluateAll(or.left());
      evaluateAll(or.right());
    } else if (part instanceof RowFilter.Not not) {
      evaluateAll(not.inner());
    } else if (part instanceof RowFilter.Compare compare) {
      for (RowFilter.Operand operand : List.of(compare.left(), compare.right())) {
        if (operand instanceof RowFilter.Parameter given) {
          evaluate(given.value());
        }
      }
    }
  }

  private void evaluate(Expression expression) {
    try {
      values.putIfAbsent(expression, Optional.ofNullable(expression.evaluate(scope)));
    } catch (ExpressionFailure | StepBudget.Exhausted failure) {
      values.putIfAbsent(expression, Optional.empty());
    }
  }

  private record CallerScope(
      EffectiveBlueprint program, Actor actor, Instant now, StepBudget budget)
      implements EvaluationScope {
    @Override
    public @Nullable Object variable(String name) {
      return switch (name) {
        case "actor" -> Struct.of(actor);
        case "config" -> (Struct) program.config()::get;
        case "now" -> now;
        case "today" -> LocalDate.ofInstant(now, program.timeZone());
        default -> null;
      };
    }
  }
}
