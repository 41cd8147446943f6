package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.ExpressionFailure;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.RowFilter;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether each row that passes one {@code where} refers to a target that passes another. It
 * compares the structure of the two filters, so it can miss an implication.
 *
 * @param role the only one that the caller holds
 * @param refPath leads from the row to its target
 */
record FilterImplication(String role, String refPath) {
  private static final long MAX_STEPS = 1_000;

  /** Whether the target is shown by one of its own projections. */
  boolean holds(@Nullable RowFilter premise, List<Projection> own) {
    List<RowFilter> conclusions =
        own.stream().map(Projection::where).filter(Objects::nonNull).toList();
    return conclusions.size() < own.size()
        || disjuncts(premise)
            .allMatch(
                alternative -> {
                  List<Object> facts = conjuncts(alternative).toList();
                  return facts.contains(false)
                      || conclusions.stream().anyMatch(conclusion -> follows(conclusion, facts));
                });
  }

  private static Stream<@Nullable RowFilter> disjuncts(@Nullable RowFilter filter) {
    return filter instanceof RowFilter.Or or
        ? Stream.concat(disjuncts(or.left()), disjuncts(or.right()))
        : Stream.<@Nullable RowFilter>of(filter);
  }

  /** The canonical forms of the parts that are true whenever the filter is. */
  private Stream<Object> conjuncts(@Nullable RowFilter filter) {
    return filter instanceof RowFilter.And and
        ? Stream.concat(conjuncts(and.left()), conjuncts(and.right()))
        : Stream.ofNullable(filter).map(part -> canonicalForm(part, ""));
  }

  private boolean follows(RowFilter conclusion, List<Object> facts) {
    if (conclusion instanceof RowFilter.And and) {
      return follows(and.left(), facts) && follows(and.right(), facts);
    }
    Object form = canonicalForm(conclusion, refPath + ".");
    return form.equals(true)
        || facts.contains(form)
        || (conclusion instanceof RowFilter.Or or
            && (follows(or.left(), facts) || follows(or.right(), facts)));
  }

  /** A value that is equal for two filters which test the same, with the prefix on each column. */
  private Object canonicalForm(RowFilter filter, String prefix) {
    if (filter instanceof RowFilter.And and) {
      return List.of("and", canonicalForm(and.left(), prefix), canonicalForm(and.right(), prefix));
    }
    if (filter instanceof RowFilter.Or or) {
      return List.of("or", canonicalForm(or.left(), prefix), canonicalForm(or.right(), prefix));
    }
    if (filter instanceof RowFilter.Not not) {
      return List.of("not", canonicalForm(not.inner(), prefix));
    }
    if (filter instanceof RowFilter.Has has) {
      return List.of("has", prefix + has.path());
    }
    if (filter instanceof RowFilter.Compare compare) {
      List<Object> sides =
          List.of(canonicalForm(compare.left(), prefix), canonicalForm(compare.right(), prefix));
      return List.of(
          compare.relation(),
          compare.relation() == RowFilter.Relation.EQ ? Set.copyOf(sides) : sides);
    }
    return evaluateForRole((RowFilter.RowIndependent) filter);
  }

  private static Object canonicalForm(RowFilter.Operand operand, String prefix) {
    return operand instanceof RowFilter.Column column
        ? new RowFilter.Column((prefix + column.path()).replaceFirst("\\.id$", ""))
        : ((RowFilter.Parameter) operand).value().source();
  }

  /** True or false if the role alone settles the condition, and otherwise its text. */
  private Object evaluateForRole(RowFilter.RowIndependent fixed) {
    try {
      if (Set.of("actor.roles").containsAll(fixed.condition().paths())
          && fixed.condition().evaluate(new RoleScope(role, new StepBudget(MAX_STEPS)))
              instanceof Boolean truth) {
        return truth;
      }
      return fixed.condition().source();
    } catch (ExpressionFailure | StepBudget.Exhausted noValue) {
      return fixed.condition().source();
    }
  }

  private record RoleScope(String role, StepBudget budget) implements EvaluationScope {
    @Override
    public Struct variable(String name) {
      return field -> List.of(role);
    }
  }
}
