package dev.docket.internal.projection.query.sql;

import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.SortKey;
import dev.docket.query.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.SortField;
import org.jooq.impl.DSL;

/** Keyset pagination: a query's order in SQL, and the conditions for the rows after its cursor. */
final class KeysetOrder {
  private final CheckedQuery query;
  private final SqlComparisons comparisons;
  private final List<Term> terms = new ArrayList<>();

  /** Which columns order a text. */
  enum TextOrder {
    /** Its indexed prefix alone. This order is right only among texts shorter than the prefix. */
    PREFIX,
    /** All of it. */
    WHOLE
  }

  /**
   * One column of the order, and its value at the cursor.
   *
   * @param present what lets an index stop before the column's absent values
   */
  private record Term(
      Field<Object> column,
      boolean descending,
      boolean required,
      Optional<Object> last,
      Condition present) {}

  KeysetOrder(
      CheckedQuery query, LoweredQuery rows, SqlComparisons comparisons, TextOrder textOrder) {
    this.query = query;
    this.comparisons = comparisons;
    List<Optional<Object>> after = query.after();
    for (int i = 0; i < query.keys().size(); i++) {
      SortKey key = query.keys().get(i);
      add(
          key,
          rows.field(key.output()),
          after == null ? Optional.empty() : after.get(i),
          textOrder);
    }
  }

  List<SortField<Object>> order() {
    return terms.stream()
        .map(
            term -> {
              SortField<Object> sorted =
                  term.descending() ? term.column().desc() : term.column().asc();
              return term.required() ? sorted : sorted.nullsLast();
            })
        .toList();
  }

  /**
   * The rows after the cursor, as consecutive ranges. With an index each is one seek, however deep
   * the cursor and however many rows tie with it.
   */
  List<Condition> ranges() {
    if (query.after() == null) {
      boolean isBounded =
          query.indexed()
              && query.restrictions().bounded().contains(query.keys().get(0).output().name());
      return List.of(isBounded ? terms.get(0).present() : DSL.noCondition());
    }
    List<Condition> ranges = new ArrayList<>();
    int innermost = terms.size() - (seeksPair() ? 2 : 1);
    for (int i = innermost; i >= 0; i--) {
      Term term = terms.get(i);
      if (term.last().isPresent()) {
        Condition tied = DSL.and(terms.subList(0, i).stream().map(this::ties).toList());
        ranges.add(
            tied.and(
                i == innermost && seeksPair() ? pairBeyond(term, terms.get(i + 1)) : beyond(term)));
        if (!term.required()) {
          ranges.add(tied.and(term.column().isNull()));
        }
      }
    }
    return query.indexed() || ranges.isEmpty() ? ranges : List.of(DSL.or(ranges));
  }

  /**
   * PostgreSQL can seek past an ascending last key and the id together, which saves a statement.
   */
  private boolean seeksPair() {
    if (comparisons.dialect() != SQLDialect.POSTGRES
        || query.orderIndex().isEmpty()
        || terms.size() < 2) {
      return false;
    }
    Term key = terms.get(terms.size() - 2);
    return !key.descending()
        && key.last().isPresent()
        && terms.get(terms.size() - 1).last().isPresent();
  }

  private Condition pairBeyond(Term key, Term id) {
    return DSL.row(key.column(), id.column()).gt(last(key), last(id));
  }

  private Condition beyond(Term term) {
    return (term.descending() ? term.column().lt(last(term)) : term.column().gt(last(term)))
        .and(term.present());
  }

  private Field<Object> last(Term term) {
    return comparisons.bind(term.last().orElseThrow());
  }

  private Condition ties(Term term) {
    return term.last()
        .map(last -> term.column().eq(comparisons.bind(last)))
        .orElse(term.column().isNull());
  }

  private void add(SortKey key, AliasedField field, Optional<Object> last, TextOrder textOrder) {
    if (key.breaksTies()) {
      terms.add(
          new Term(
              field.value(), key.descending(), query.grouped().isEmpty(), last, DSL.noCondition()));
      return;
    }
    if (query.indexed()) {
      terms.add(
          new Term(
              field.indexed(),
              key.descending(),
              false,
              last.map(comparisons::indexed),
              endOfValues(key, field)));
    }
    if (!query.indexed() || (field.columns().isText() && textOrder == TextOrder.WHOLE)) {
      terms.add(
          new Term(
              field.ordered(),
              key.descending(),
              false,
              last.map(value -> comparisons.ordered(field.columns(), value)),
              DSL.noCondition()));
    }
  }

  /**
   * Of two bounds on a descending key H2 takes the wider, so a filter's own must stay the only one.
   */
  private Condition endOfValues(SortKey key, AliasedField field) {
    boolean isBoundedBelow =
        query.restrictions().tests().stream()
            .anyMatch(
                test ->
                    test.path().name().equals(key.output().name())
                        && (test.operator() == Operator.GT || test.operator() == Operator.GTE));
    return key.descending() && isBoundedBelow
        ? DSL.noCondition()
        : comparisons.endOfValues(field, key.descending());
  }

  /** The order of an index's first keys, which the query fixes. H2 uses no index without it. */
  List<SortField<Object>> fixedKeys(AliasedField id) {
    List<Projection.Order> keys = query.orderIndex().orElse(List.of());
    return keys.stream()
        .limit(Math.max(0, keys.size() - (query.keys().size() - 1)))
        .map(
            key -> {
              Field<Object> column =
                  id.column(query.projection().table().columnsOf(key.field()).indexedColumn());
              return (key.descending() ? column.desc() : column.asc()).nullsLast();
            })
        .toList();
  }
}
