package dev.docket.internal.projection.query.sql;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.projection.query.check.OutputColumn;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;

/**
 * A query's from and where clauses in SQL: the rows or groups of all its pages, in no order.
 *
 * @param fields the columns of each output, by its name
 * @param indexPrefix the constant columns that an index starts with
 */
record LoweredQuery(
    Table<?> from,
    Condition where,
    Map<String, AliasedField> fields,
    List<Field<Object>> indexPrefix,
    Access access) {

  AliasedField field(OutputColumn output) {
    return requireNonNull(fields.get(output.name()), output.name());
  }
}
