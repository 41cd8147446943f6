package dev.docket.internal.projection.query.sql;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.model.RowFilter.Relation;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.Criterion;
import dev.docket.internal.projection.query.check.FieldRoute;
import dev.docket.internal.projection.query.check.MemberAccess;
import dev.docket.internal.projection.table.ColumnType;
import dev.docket.query.Operator;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Select;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a caller's filter and search. Unlike {@code where}, each is true or false for a row.
 *
 * @param groupFields the columns of groups by name, for a {@code having}
 */
record FilterLowering(
    JoinBuilder joins, SqlComparisons comparisons, Map<String, AliasedField> groupFields) {
  FilterLowering(JoinBuilder joins, SqlComparisons comparisons) {
    this(joins, comparisons, Map.of());
  }

  /** All that decides which rows count. No statement may read rows without it. */
  Condition visibleRows(AuthorizedProjection projection, Criterion criterion) {
    return DSL.and(
        joins.tenant().eq(comparisons.bind(projection.tenant())),
        joins.isLive(),
        new WhereLowering(projection, joins, comparisons).condition(),
        lower(criterion),
        joins.source().alsoVisible(projection, joins.id(), comparisons));
  }

  Condition lower(Criterion criterion) {
    return lower(criterion, false);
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
    if (criterion instanceof Criterion.Search search) {
      return DSL.and(search.words().stream().map(word -> occurs(word, search.fields())).toList());
    }
    if (criterion instanceof Criterion.CreatedUpTo created) {
      return joins.id().born().le(comparisons.bind(created.position()));
    }
    if (criterion instanceof Criterion.HasMember member) {
      return negated ? DSL.notExists(members(member)) : DSL.exists(members(member));
    }
    if (criterion instanceof Criterion.ColumnTest test) {
      AliasedField column = requireNonNull(groupFields.get(test.column().name()));
      return test(column, null, test.operator(), test.values(), negated);
    }
    var test = (Criterion.FieldTest) criterion;
    return test(joins.field(test.path()), test.path(), test.operator(), test.values(), negated);
  }

  private Select<?> members(Criterion.HasMember member) {
    MemberAccess access = member.access();
    JoinBuilder members = joins.subquery(access);
    Condition visible =
        new FilterLowering(members, comparisons).visibleRows(access.projection(), member.inner());
    return DSL.selectOne()
        .from(members.table())
        .where(members.id().column(access.ref().column()).eq(joins.id().value()), visible);
  }

  private Condition occurs(String word, List<FieldRoute> fields) {
    return fields.stream()
        .map(path -> SqlComparisons.contains(joins.field(path).searched(), comparisons.bind(word)))
        .reduce(Condition::or)
        .orElse(DSL.falseCondition());
  }

  /**
   * Gives each operator its SQL.
   *
   * @param path null for a group's column, which is in no index
   */
  private Condition test(
      AliasedField field,
      @Nullable FieldRoute path,
      Operator operator,
      List<Object> values,
      boolean negated) {
    Condition test =
        switch (operator) {
          case IS_NULL -> field.value().isNull();
          case EQ, IN, NE ->
              path == null ? comparisons.in(field, values) : comparisons.in(path, field, values);
          case LT, LTE, GT, GTE -> {
            Relation relation = Relation.valueOf(operator.name());
            yield path == null
                ? comparisons.range(field, relation, values.get(0))
                : comparisons.range(path, field, relation, values.get(0));
          }
          case CONTAINS ->
              field.columns().columnType() == ColumnType.LIST
                  ? comparisons.hasItem(field, values.get(0))
                  : SqlComparisons.contains(field.folded(), folded(values));
          case STARTS_WITH -> SqlComparisons.startsWith(field.folded(), folded(values));
        };
    if (operator == Operator.IS_NULL) {
      return values.get(0).equals(negated) ? test.not() : test;
    }
    return negateIf(negated != (operator == Operator.NE), field, test);
  }

  private Field<Object> folded(List<Object> values) {
    return comparisons.bind(CaseFolding.fold((String) values.get(0)));
  }

  private Condition connect(List<Criterion> parts, boolean all, boolean negated) {
    List<Condition> lowered = parts.stream().map(part -> lower(part, negated)).toList();
    if (lowered.isEmpty()) {
      return all ? DSL.trueCondition() : DSL.falseCondition();
    }
    return all ? DSL.and(lowered) : DSL.or(lowered);
  }

  /** An absent value fails every comparison, and so passes its negation. */
  private static Condition negateIf(boolean negated, AliasedField field, Condition test) {
    return negated ? field.value().isNull().or(test.not()) : test;
  }
}
