package dev.docket.internal.projection.query.sql;

import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.SortField;
import org.jooq.SortOrder;
import org.jooq.impl.DSL;

/**
 * Spares H2 the sorting of a whole table for one page, which it does in a file. A page of a sample
 * ends no earlier than the page of all rows, so nothing after its last value has to be sorted.
 */
final class SampledBound {
  /** A smaller table is sorted in less time than it takes to read it twice. */
  private static final int MIN_PAGES = 100;

  private SampledBound() {}

  /**
   * A condition that the first rows of a range meet, and few others.
   *
   * @param first the order's first column, whose absent values come last
   */
  static Condition of(
      SqlQuery statement, LoweredQuery rows, Condition range, SortField<Object> first, long limit) {
    long live =
        statement.sql().family() == SQLDialect.H2
            ? statement.source().liveRows(statement.query().projection()).orElse(0L)
            : 0;
    if (live / MIN_PAGES < limit) {
      return DSL.noCondition();
    }
    Field<Object> column = first.$field();
    // At this share, as many rows are in the sample as are left to sort.
    Condition sampled = DSL.condition("rand() < {0}", DSL.val(Math.sqrt((double) limit / live)));
    return statement
        .sql()
        .select(column)
        .from(rows.from())
        .where(sampled, rows.where(), range, column.isNotNull())
        .orderBy(first)
        .limit(limit - 1, 1)
        .fetchOptional(row -> DSL.val(row.value1()))
        .map(last -> first.getOrder() == SortOrder.DESC ? column.ge(last) : column.le(last))
        .orElse(DSL.noCondition());
  }
}
