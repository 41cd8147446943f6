package dev.docket.querying;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * A query's from and where clauses in SQL: the rows or groups of all its pages, in no order.
 *
 * @param cells the columns of each output, by its name
 * @param indexPrefix the constant columns that an index starts with
 */
record Lowered(
    Table<?> from, Condition where, Map<String, Cell> cells, List<Field<Object>> indexPrefix) {
  /** Joins only what the condition and the wanted outputs read. */
  static Lowered of(
      CheckedQuery query, RowSource source, Comparisons comparisons, List<Output> wanted) {
    var joins = new Joins(source, query, wanted.isEmpty() ? Optional.empty() : query.orderIndex());
    Condition where =
        new Selection(query, joins, comparisons)
            .condition()
            .and(source.alsoVisible(query, joins.id(), comparisons));
    if (!query.grouped().isEmpty()) {
      return new GroupLowering(joins).lower(query.grouped(), where);
    }
    Map<String, Cell> cells = new HashMap<>();
    wanted.forEach(output -> cells.put(output.name(), joins.cell(output.source())));
    return new Lowered(
        joins.table(), where, cells, query.indexed() ? List.of(joins.tenant()) : List.of());
  }

  Cell cell(Output output) {
    return requireNonNull(cells.get(output.name()), output.name());
  }

  long count(DSLContext sql) {
    return sql.select(DSL.field("count(*)", Long.class))
        .from(from)
        .where(where)
        .fetchSingle()
        .value1();
  }
}
