package dev.docket.internal.projection.query.sql;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.projection.query.check.OutputColumn;
import dev.docket.internal.projection.table.FieldColumns;
import dev.docket.query.Aggregate;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Lowers groups to a table with columns like an entity's, so that they sort and page as rows do.
 */
final class GroupLowering {
  private static final String ALIAS = "g";

  private final JoinBuilder joins;
  private final List<Field<?>> selected = new ArrayList<>();
  private final List<Field<?>> by = new ArrayList<>();

  GroupLowering(JoinBuilder joins) {
    this.joins = joins;
  }

  LoweredQuery lower(List<OutputColumn> outputs, Condition where) {
    Map<String, AliasedField> fields = new HashMap<>();
    for (OutputColumn output : outputs) {
      var columns = new FieldColumns("c" + fields.size(), output.sqlType());
      fields.put(output.name(), new AliasedField(ALIAS, columns));
      if (output.aggregate() == null) {
        groupBy(joins.field(output.source()), columns);
      } else if (columns.isText()) {
        selectText(output.aggregate(), joins.field(output.source()), columns);
      } else {
        selected.add(aggregate(output.aggregate(), output).as(columns.column()));
      }
    }
    var rows = DSL.select(selected).from(joins.table()).where(where);
    Table<?> groups = (by.isEmpty() ? rows : rows.groupBy(by)).asTable(ALIAS);
    return new LoweredQuery(groups, DSL.noCondition(), fields, List.of());
  }

  private void groupBy(AliasedField field, FieldColumns as) {
    by.add(field.composed());
    selected.add(field.composed().as(as.column()));
    if (as.isText()) {
      by.add(field.folded());
      by.add(field.column(field.columns().keyColumn()));
      selected.add(field.column(field.columns().keyColumn()).as(as.keyColumn()));
      selected.add(field.folded().as(as.foldColumn()));
    }
  }

  private Field<?> aggregate(Aggregate.Kind kind, OutputColumn output) {
    if (output.path() == null) {
      return DSL.field("count(*)");
    }
    Field<Object> value = joins.field(output.source()).value();
    return switch (kind) {
      case COUNT -> DSL.field("count({0})", value);
      case SUM -> DSL.field("coalesce(sum({0}), 0)", value);
      case MIN -> DSL.field("min({0})", value);
      case MAX -> DSL.field("max({0})", value);
      case AVG -> average(value, ((FieldType.Decimal) output.sqlType()).scale());
    };
  }

  /**
   * Each database rounds a quotient its own way, so no division here leaves a remainder. In units
   * of the last place, taking off the sum's remainder by twice the count leaves an even quotient,
   * and that remainder says whether rounding half-even adds 0, 1 or 2.
   */
  private static Field<?> average(Field<Object> value, int scale) {
    Field<?> sum =
        DSL.field(
            "cast(sum({0}) * {1} as numeric(100))", value, DSL.inline(BigDecimal.TEN.pow(scale)));
    Field<?> count = DSL.field("nullif(count({0}), 0)", value);
    Field<?> rest = DSL.field("mod({0}, 2 * {1})", sum, count);
    Field<?> step =
        DSL.field(
            "case when 2 * abs({0}) <= {1} then 0 when 2 * abs({0}) < 3 * {1} then 1 else 2 end",
            rest, count);
    return DSL.field(
        "cast(({0} - {1}) / {2} + sign({1}) * {3} as numeric(100)) * {4}",
        sum, rest, count, step, DSL.sql(BigDecimal.ONE.movePointLeft(scale).toPlainString()));
  }

  /**
   * Selects the first or last text. Its sort key, the folded text and the text itself go through
   * min or max as one value, separated by U+0001 twice. That sorts before anything in the first two
   * parts, where U+0001 is followed by U+0002.
   */
  private void selectText(Aggregate.Kind kind, AliasedField field, FieldColumns as) {
    String part = "replace({%d}, chr(1), chr(1) || chr(2)) || chr(1) || chr(1) || ";
    Field<?> rest =
        DSL.field(
            kind.wireName() + "(" + part.formatted(0) + part.formatted(1) + "{2})",
            field.ordered(),
            field.folded(),
            field.value());
    for (String column : List.of(as.keyColumn(), as.foldColumn())) {
      Field<?> separator = DSL.field("position((chr(1) || chr(1)) in {0})", rest);
      selected.add(
          DSL.field("replace(left({0}, {1} - 1), chr(1) || chr(2), chr(1))", rest, separator)
              .as(column));
      rest = DSL.field("substring({0} from {1} + 2)", rest, separator);
    }
    selected.add(rest.as(as.column()));
  }
}
