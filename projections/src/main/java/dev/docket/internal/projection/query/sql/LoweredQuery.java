package dev.docket.internal.projection.query.sql;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.OutputColumn;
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
 * @param fields the columns of each output, by its name
 * @param indexPrefix the constant columns that an index starts with
 */
public record LoweredQuery(
    Table<?> from,
    Condition where,
    Map<String, AliasedField> fields,
    List<Field<Object>> indexPrefix) {
  /** Joins only what the condition and the wanted outputs read. */
  public static LoweredQuery of(
      CheckedQuery query, RowSource source, SqlComparisons comparisons, List<OutputColumn> wanted) {
    var joins =
        new JoinBuilder(source, query, wanted.isEmpty() ? Optional.empty() : query.orderIndex());
    Condition where =
        new FilterLowering(query, joins, comparisons)
            .condition()
            .and(source.alsoVisible(query, joins.id(), comparisons));
    if (!query.grouped().isEmpty()) {
      return new GroupLowering(joins).lower(query.grouped(), where);
    }
    Map<String, AliasedField> cells = new HashMap<>();
    wanted.forEach(output -> cells.put(output.name(), joins.field(output.source())));
    return new LoweredQuery(
        joins.table(), where, cells, query.indexed() ? List.of(joins.tenant()) : List.of());
  }

  AliasedField field(OutputColumn output) {
    return requireNonNull(fields.get(output.name()), output.name());
  }

  public long count(DSLContext sql) {
    return sql.select(DSL.field("count(*)", Long.class))
        .from(from)
        .where(where)
        .fetchSingle()
        .value1();
  }
}
