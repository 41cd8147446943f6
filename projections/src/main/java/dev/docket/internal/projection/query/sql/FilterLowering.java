package dev.docket.internal.projection.query.sql;

import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.blueprint.model.RowFilter.Relation;
import dev.docket.internal.projection.query.check.Criterion;
import dev.docket.internal.projection.query.check.FieldRoute;
import java.util.List;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** Lowers a caller's filter and search. Unlike {@code where}, each is true or false for a row. */
record FilterLowering(JoinBuilder joins, SqlComparisons comparisons) {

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
    return test((Criterion.FieldTest) criterion, negated);
  }

  private Condition occurs(String word, List<FieldRoute> fields) {
    return fields.stream()
        .map(path -> SqlComparisons.contains(joins.field(path).searched(), comparisons.bind(word)))
        .reduce(Condition::or)
        .orElse(DSL.falseCondition());
  }

  /** Gives each operator its SQL. */
  private Condition test(Criterion.FieldTest test, boolean negated) {
    AliasedField field = joins.field(test.path());
    return switch (test.operator()) {
      case IS_NULL ->
          test.value().equals(negated) ? field.value().isNotNull() : field.value().isNull();
      case EQ, IN -> negateIf(negated, field, comparisons.in(test.path(), field, test.values()));
      case NE -> negateIf(!negated, field, comparisons.in(test.path(), field, test.values()));
      case LT -> negateIf(negated, field, range(test, field, Relation.LT));
      case LTE -> negateIf(negated, field, range(test, field, Relation.LTE));
      case GT -> negateIf(negated, field, range(test, field, Relation.GT));
      case GTE -> negateIf(negated, field, range(test, field, Relation.GTE));
      case CONTAINS ->
          negateIf(negated, field, SqlComparisons.contains(field.folded(), folded(test)));
      case STARTS_WITH ->
          negateIf(negated, field, SqlComparisons.startsWith(field.folded(), folded(test)));
    };
  }

  private Condition range(Criterion.FieldTest test, AliasedField field, Relation relation) {
    return comparisons.range(test.path(), field, relation, test.value());
  }

  private Field<Object> folded(Criterion.FieldTest test) {
    return comparisons.bind(CaseFolding.fold((String) test.value()));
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
