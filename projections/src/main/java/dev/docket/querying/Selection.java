package dev.docket.querying;

import dev.docket.blueprint.FieldType;
import dev.docket.state.Folding;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/**
 * Lowers all that decides which rows count: the tenant, {@code where}, the filter and the search.
 */
final class Selection {
  private final CheckedQuery query;
  private final Joins joins;
  private final Comparisons comparisons;

  Selection(CheckedQuery query, Joins joins, Comparisons comparisons) {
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
      Cell cell = joins.cell(absent.path());
      return negated ? cell.value().isNotNull() : cell.value().isNull();
    }
    if (criterion instanceof Criterion.Among among) {
      Cell cell = joins.cell(among.path());
      return signed(cell, comparisons.among(among.path(), cell, among.values()), negated);
    }
    var related = (Criterion.Related) criterion;
    Cell cell = joins.cell(related.path());
    Object value = related.value() instanceof String text ? Folding.fold(text) : related.value();
    // Only a search matches text against a number, whose digits read alike in every database.
    Field<Object> subject =
        value instanceof String && related.path().type() instanceof FieldType.Whole
            ? DSL.field("cast({0} as varchar)", cell.value())
            : cell.folded();
    return signed(
        cell, Comparisons.relate(subject, related.relation(), comparisons.bind(value)), negated);
  }

  private Condition connect(List<Criterion> parts, boolean all, boolean negated) {
    List<Condition> lowered = parts.stream().map(part -> lower(part, negated)).toList();
    if (lowered.isEmpty()) {
      return all ? DSL.trueCondition() : DSL.falseCondition();
    }
    return all ? DSL.and(lowered) : DSL.or(lowered);
  }

  private static Condition signed(Cell cell, Condition test, boolean negated) {
    return negated ? cell.value().isNull().or(test.not()) : test;
  }
}
