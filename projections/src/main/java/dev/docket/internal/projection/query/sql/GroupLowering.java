package dev.docket.internal.projection.query.sql;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.query.GroupColumn;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.Criterion;
import dev.docket.internal.projection.query.check.FieldRoute;
import dev.docket.internal.projection.query.check.OutputColumn;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.FieldColumns;
import dev.docket.query.Aggregate;
import dev.docket.query.Bucket;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Lowers groups to a table with columns like an entity's, so that they filter, sort and page as
 * rows do. An inner statement does only what must be done for each row, and an outer one the rest.
 */
final class GroupLowering {
  private static final String ALIAS = "g";
  private static final String INNER_ALIAS = "a";

  private final CheckedQuery query;
  private final JoinBuilder joins;
  private final SqlComparisons comparisons;
  private final BucketLowering buckets;
  private final List<Field<?>> inner = new ArrayList<>();
  private final List<Field<?>> by = new ArrayList<>();
  private final List<Field<?>> outer = new ArrayList<>();

  /** The tables that the outer statement joins, each with its condition. */
  private final Map<Table<?>, Condition> samples = new LinkedHashMap<>();

  GroupLowering(CheckedQuery query, JoinBuilder joins, SqlComparisons comparisons) {
    this.query = query;
    this.joins = joins;
    this.comparisons = comparisons;
    buckets =
        new BucketLowering(comparisons.dialect(), query.projection().caller().program().timeZone());
  }

  LoweredQuery lower(Condition where) {
    Map<String, AliasedField> fields = new HashMap<>();
    for (OutputColumn output : query.grouped()) {
      var as = new FieldColumns("c" + fields.size(), output.sqlType());
      fields.put(output.name(), new AliasedField(ALIAS, as));
      Aggregate.Kind kind = output.aggregate();
      if (kind == null) {
        selectKey(requireNonNull(output.group()), output.source(), as);
      } else if (as.isText()) {
        selectText(kind, output, as);
      } else {
        outer.add(aggregate(kind, output).as(as.column()));
      }
      if (as.hasComposedColumn()) {
        outer.add(DSL.field("cast(null as varchar)").as(as.composedColumn()));
      }
    }
    var rows = DSL.select(inner).from(joins.table()).where(where);
    Table<?> from = (by.isEmpty() ? rows : rows.groupBy(by)).asTable(INNER_ALIAS);
    for (var sample : samples.entrySet()) {
      from = from.leftJoin(sample.getKey()).on(sample.getValue());
    }
    Table<?> groups = DSL.select(outer).from(from).asTable(ALIAS);
    Condition having = new FilterLowering(joins, comparisons, fields).lower(query.having());
    return new LoweredQuery(groups, having, fields, List.of(), Access.OPEN);
  }

  private void selectKey(GroupColumn key, FieldRoute path, FieldColumns as) {
    AliasedField field = joins.field(path);
    Bucket bucket = key.bucket();
    if (bucket != null) {
      outer.add(buckets.stored(bucket, groupBy(buckets.start(bucket, field))).as(as.column()));
    } else if (!key.bounds().isEmpty()) {
      Field<Object> value = key.byAge() ? age(field) : field.value();
      outer.add(groupBy(band(value, key.bounds())).cast(Long.class).as(as.column()));
    } else {
      outer.add(groupBy(field.composed()).as(as.column()));
      if (as.isText()) {
        selectSortColumns(path, field, as);
      }
    }
  }

  /**
   * Takes a text key's folded form and collation key from one row of its group. Grouping by them
   * too would cost more than all else that is done for each row.
   */
  private void selectSortColumns(FieldRoute path, AliasedField field, FieldColumns as) {
    Field<?> id = select(DSL.field("min({0})", field.column(EntityTable.ID.column())));
    var sample = new AliasedField("s" + samples.size(), field.columns());
    samples.put(
        joins.source().rows(path.table(), sample.alias(), Optional.empty()),
        sample
            .column(EntityTable.TENANT)
            .eq(comparisons.bind(comparisons.tenant()))
            .and(sample.column(EntityTable.ID.column()).eq(id))
            .and(joins.source().holds(path.table(), sample.alias())));
    outer.add(sample.folded().as(as.foldColumn()));
    outer.add(sample.column(field.columns().keyColumn()).as(as.keyColumn()));
  }

  private Field<Object> age(AliasedField time) {
    long today = query.agedOn().orElseThrow().toEpochDay();
    return DSL.field("({0} - {1})", DSL.inline(today), buckets.start(Bucket.DAY, time));
  }

  private Field<Integer> band(Field<Object> value, List<Object> bounds) {
    var band = DSL.when(value.isNull(), DSL.inline((Integer) null));
    for (int i = 0; i < bounds.size(); i++) {
      band = band.when(value.lt(comparisons.bind(bounds.get(i))), DSL.inline(i));
    }
    return band.otherwise(DSL.inline(bounds.size()));
  }

  private Field<?> aggregate(Aggregate.Kind kind, OutputColumn output) {
    if (output.path() == null) {
      return compute(output, DSL.field("count(*)"));
    }
    AliasedField field = joins.field(output.source());
    Field<Object> value = field.value();
    return switch (kind) {
      case COUNT, MIN, MAX -> compute(output, DSL.field(kind.wireName() + "({0})", value));
      case COUNT_DISTINCT -> compute(output, DSL.field("count(distinct {0})", field.composed()));
      case SUM -> DSL.field("coalesce({0}, 0)", compute(output, DSL.field("sum({0})", value)));
      case AVG ->
          average(
              compute(output, DSL.field("sum({0})", value)),
              compute(output, DSL.field("count({0})", value)),
              ((FieldType.Decimal) output.sqlType()).scale());
    };
  }

  /** Adds a key to the inner statement, and returns it as the outer one reads it. */
  private Field<?> groupBy(Field<?> key) {
    Field<?> selected = select(key);
    // By its alias: an expression with parameters would not count as the one that is selected.
    by.add(DSL.field(DSL.name(selected.getName())));
    return selected;
  }

  /** Adds an aggregate function to the inner statement, over the rows that the output reads. */
  private Field<?> compute(OutputColumn output, Field<?> function) {
    Criterion filter = output.filter();
    return select(
        filter == null
            ? function
            : DSL.field(
                "{0} filter (where {1})",
                function, new FilterLowering(joins, comparisons).lower(filter)));
  }

  private Field<?> select(Field<?> value) {
    String name = "a" + inner.size();
    inner.add(value.as(name));
    return AliasedField.column(INNER_ALIAS, name);
  }

  /**
   * Each database rounds a quotient its own way, so no division here leaves a remainder. In units
   * of the last place, taking off the sum's remainder by twice the count leaves an even quotient,
   * and that remainder says whether rounding half-even adds 0, 1 or 2.
   */
  private static Field<?> average(Field<?> total, Field<?> values, int scale) {
    Field<?> sum =
        DSL.field("cast({0} * {1} as numeric(100))", total, DSL.inline(BigDecimal.TEN.pow(scale)));
    Field<?> count = DSL.field("nullif({0}, 0)", values);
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
  private void selectText(Aggregate.Kind kind, OutputColumn output, FieldColumns as) {
    AliasedField field = joins.field(output.source());
    String part = "replace({%d}, chr(1), chr(1) || chr(2)) || chr(1) || chr(1) || ";
    Field<?> rest =
        compute(
            output,
            DSL.field(
                kind.wireName() + "(" + part.formatted(0) + part.formatted(1) + "{2})",
                field.ordered(),
                field.folded(),
                field.composed()));
    for (String column : List.of(as.keyColumn(), as.foldColumn())) {
      Field<?> separator = DSL.field("position((chr(1) || chr(1)) in {0})", rest);
      outer.add(
          DSL.field("replace(left({0}, {1} - 1), chr(1) || chr(2), chr(1))", rest, separator)
              .as(column));
      rest = DSL.field("substring({0} from {1} + 2)", rest, separator);
    }
    outer.add(rest.as(as.column()));
  }
}
