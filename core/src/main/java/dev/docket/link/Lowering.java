package dev.docket.link;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.RowFilter;
import dev.docket.blueprint.RowFilter.And;
import dev.docket.blueprint.RowFilter.Column;
import dev.docket.blueprint.RowFilter.Compare;
import dev.docket.blueprint.RowFilter.Given;
import dev.docket.blueprint.RowFilter.Not;
import dev.docket.blueprint.RowFilter.Operand;
import dev.docket.blueprint.RowFilter.Or;
import dev.docket.blueprint.RowFilter.Relation;
import dev.docket.expression.Expression;
import dev.docket.expression.ExpressionCompiler;
import dev.docket.expression.Syntax;
import dev.docket.expression.Syntax.Form;
import dev.docket.expression.ValueType;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns a projection's {@code where} into a {@link RowFilter} that is true, false and unknown
 * exactly where the expression is true, false and fails.
 */
final class Lowering {
  static final int MAX_TESTS = 500;
  private static final String SELF = "self.";
  private static final Expression TRUE =
      new ExpressionCompiler(Map.of()).compile("true", Map.of(), false);

  /** A placeholder for a part whose error has been reported. */
  private static final RowFilter REPORTED = new RowFilter.Fixed(TRUE);

  private final Compiled where;
  private final Function<Word, @Nullable FieldType> columns;
  private int tests;

  /**
   * Creates a translator for one condition.
   *
   * @param columns gives the type of a path from {@code self}, or reports why it has none
   */
  Lowering(Compiled where, Function<Word, @Nullable FieldType> columns) {
    this.where = where;
    this.columns = columns;
  }

  RowFilter lower() {
    return filter(Syntax.of(where.expression()));
  }

  private RowFilter filter(Syntax part) {
    if (++tests > MAX_TESTS) {
      where.fault(0, "A 'where' has at most " + MAX_TESTS + " parts.");
      return REPORTED;
    }
    if (!readsRow(part)) {
      return new RowFilter.Fixed(part.expression());
    }
    List<Syntax> operands = part.operands();
    return switch (part.form()) {
      case AND -> operands.stream().map(this::filter).reduce(And::new).orElseThrow();
      case OR -> operands.stream().map(this::filter).reduce(Or::new).orElseThrow();
      case NOT -> new Not(filter(operands.get(0)));
      case HAS -> new RowFilter.Has(path(part));
      case PATH -> new Compare(operand(part), Relation.EQ, new Given(TRUE));
      case CONDITIONAL -> choose(operands.get(0), operands.get(1), operands.get(2));
      case IN -> member(operands.get(0), operands.get(1));
      case EQ, NE, LT, LTE, GT, GTE, STARTS_WITH, ENDS_WITH, CONTAINS ->
          new Compare(
              operand(operands.get(0)),
              Relation.valueOf(part.form().name()),
              operand(operands.get(1)));
      case LITERAL, LIST, OTHER -> refuse(part);
    };
  }

  /** The last term is never true. It keeps the whole unknown where the condition is. */
  private RowFilter choose(Syntax condition, Syntax yes, Syntax no) {
    return new Or(
        new Or(
            new And(filter(condition), filter(yes)),
            new And(new Not(filter(condition)), filter(no))),
        new And(filter(condition), new Not(filter(condition))));
  }

  private RowFilter member(Syntax item, Syntax list) {
    if (!readsRow(list) && list.expression().type() instanceof ValueType.ListType) {
      return new Compare(operand(item), Relation.IN, new Given(list.expression()));
    }
    if (list.form() != Form.LIST) {
      return refuse(list);
    }
    Operand sought = operand(item);
    List<Operand> options = list.operands().stream().map(this::operand).toList();
    RowFilter any =
        options.stream()
            .<RowFilter>map(option -> new Compare(sought, Relation.EQ, option))
            .reduce(Or::new)
            .orElseThrow();
    // A list fails as a whole if any element does, and x == x is unknown just where x is absent.
    return options.stream()
        .<RowFilter>map(option -> new Compare(option, Relation.EQ, option))
        .reduce(any, And::new);
  }

  private Operand operand(Syntax part) {
    if (part.expression().type() == ValueType.Scalar.NULL) {
      where.fault(part.offset(), "In 'where', test for an absent value with has(self.field).");
    }
    if (!readsRow(part)) {
      return new Given(part.expression());
    }
    if (part.form() != Form.PATH) {
      refuse(part);
      return new Given(TRUE);
    }
    // A ref holds its target's id, so reading that needs no join.
    return new Column("self".equals(part.path()) ? "id" : path(part).replaceFirst("\\.id$", ""));
  }

  private String path(Syntax part) {
    String path = requireNonNull(part.path()).substring(SELF.length());
    FieldType unused = columns.apply(new Word(path, where.at(part.offset())));
    return path;
  }

  private RowFilter refuse(Syntax part) {
    where.fault(
        part.offset(),
        "This part of 'where' cannot be lowered to SQL. Compare a field of self as it is, or derive a field and test that.");
    return REPORTED;
  }

  private static boolean readsRow(Syntax part) {
    return part.expression().paths().stream().anyMatch(path -> (path + ".").startsWith(SELF));
  }
}
