package dev.docket.internal.projection.query.sql;

import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.Criterion;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/**
 * Lowers all that decides which rows count: the tenant, {@code where}, the filter and the search.
 */
final class FilterLowering {
  private final CheckedQuery query;
  private final JoinBuilder joins;
  private final SqlComparisons comparisons;

  FilterLowering(CheckedQuery query, JoinBuilder joins, SqlComparisons comparisons) {
    this.query = query;
    this.joins = joins;
    this.comparisons = comparisons;
  }

  Condition condition() {
    return DSL.and(
        joins.tenant().eq(comparisons.bind(query.tenant())),
        joins.isLive(),
        new WhereLowering(query, joins, comparisons).condition(),
        lower(query.criterion(), false));
  }

  /**
   * Negation moves down to the tests. Above them are only {@code and} and {@code or}, under which
   * SQL's unknown acts as false.
   */
  private Condition lower(Criterion criterion, boolean negated) {
    if (criterion instanceof Criterion.All all) {
      return connect(all.parts(), !negated, negated);
    }
    if (criterion instanceof Criterion.Any any) {
      return connect(any.parts(), negated, negated);
    }
    if (criterion instanceof Criterion.Not not) {
      return lower(not.inner(), !negated);
    }
    if (criterion instanceof Criterion.Absent absent) {
      AliasedField cell = joins.field(absent.path());
      return negated ? cell.value().isNotNull() : cell.value().isNull();
    }
    if (criterion instanceof Criterion.In among) {
      AliasedField cell = joins.field(among.path());
      return negateIf(cell, comparisons.in(among.path(), cell, among.values()), negated);
    }
    var related = (Criterion.Compare) criterion;
    AliasedField cell = joins.field(related.path());
    Object value =
        related.value() instanceof String text ? CaseFolding.fold(text) : related.value();
    // Only a search matches text against a number, whose digits read alike in every database.
    Field<Object> subject =
        value instanceof String && related.path().type() instanceof FieldType.Whole
            ? DSL.field("cast({0} as varchar)", cell.value())
            : cell.folded();
    return negateIf(
        cell,
        SqlComparisons.compare(subject, related.relation(), comparisons.bind(value)),
        negated);
  }

  private Condition connect(List<Criterion> parts, boolean all, boolean negated) {
    List<Condition> lowered = parts.stream().map(part -> lower(part, negated)).toList();
    if (lowered.isEmpty()) {
      return all ? DSL.trueCondition() : DSL.falseCondition();
    }
    return all ? DSL.and(lowered) : DSL.or(lowered);
  }

  private static Condition negateIf(AliasedField cell, Condition test, boolean negated) {
    return negated ? cell.value().isNull().or(test.not()) : test;
  }
}
