package dev.docket.internal.blueprint.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.blueprint.expression.DeclaredType;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.FileValue;
import dev.docket.internal.blueprint.expression.ValueType;
import dev.docket.internal.blueprint.expression.compiler.ExpressionCompiler;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree;
import dev.docket.internal.blueprint.expression.compiler.ExpressionTree.Form;
import dev.docket.internal.blueprint.expression.compiler.InvalidExpressionException;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FunctionType;
import dev.docket.internal.blueprint.model.RowFilter;
import dev.docket.internal.blueprint.model.RowFilter.And;
import dev.docket.internal.blueprint.model.RowFilter.Column;
import dev.docket.internal.blueprint.model.RowFilter.Compare;
import dev.docket.internal.blueprint.model.RowFilter.Not;
import dev.docket.internal.blueprint.model.RowFilter.Operand;
import dev.docket.internal.blueprint.model.RowFilter.Or;
import dev.docket.internal.blueprint.model.RowFilter.Parameter;
import dev.docket.internal.blueprint.model.RowFilter.Relation;
import dev.docket.internal.blueprint.symbol.FieldPathResolver;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns a projection's {@code where} into a {@link RowFilter} that is true, false and unknown
 * exactly where the expression is true, false and fails.
 */
final class RowFilterTranslator {
  static final int MAX_TESTS = 500;
  private static final String SELF = "self.";
  private static final Expression TRUE =
      new ExpressionCompiler(Map.of()).compile("true", Map.of(), false);

  /** A placeholder for a part whose error has been reported. */
  private static final RowFilter REPORTED = new RowFilter.RowIndependent(TRUE);

  private final LocatedExpression where;
  private final FieldPathResolver columns;
  private int tests;
  private int negations;

  /** The outermost call whose body is being translated, where errors in it are reported. */
  private @Nullable ExpressionTree call;

  RowFilterTranslator(LocatedExpression where, FieldPathResolver columns) {
    this.where = where;
    this.columns = columns;
  }

  RowFilter translate() {
    ValueType type = where.expression().type();
    // A condition of another type is reported as that, and not also as untranslatable.
    return type == ValueType.Scalar.BOOLEAN || type == ValueType.Scalar.DYNAMIC
        ? filter(where.expression())
        : REPORTED;
  }

  private RowFilter filter(ExpressionTree part) {
    if (where.diagnostics().exceeds(++tests, MAX_TESTS)) {
      where.error(0, "A 'where' has at most " + MAX_TESTS + " parts.");
      return REPORTED;
    }
    if (!readsRow(part)) {
      return new RowFilter.RowIndependent(part);
    }
    List<? extends ExpressionTree> operands = part.operands();
    return switch (part.form()) {
      case AND -> operands.stream().map(this::filter).reduce(And::new).orElseThrow();
      case OR -> operands.stream().map(this::filter).reduce(Or::new).orElseThrow();
      case NOT -> negation(operands.get(0));
      case HAS -> new RowFilter.Has(path(part));
      case PATH -> new Compare(operand(part), Relation.EQ, new Parameter(TRUE));
      case CONDITIONAL -> conditional(operands.get(0), operands.get(1), operands.get(2));
      case IN -> membership(operands.get(0), operands.get(1));
      case EQ, NE, LT, LTE, GT, GTE, STARTS_WITH, ENDS_WITH, CONTAINS ->
          new Compare(
              operand(operands.get(0)),
              Relation.valueOf(part.form().name()),
              operand(operands.get(1)));
      case CALL -> call(part);
      case LITERAL, LIST, MACRO, OTHER -> reportUntranslatable(part);
    };
  }

  private RowFilter negation(ExpressionTree part) {
    negations++;
    RowFilter inner = filter(part);
    negations--;
    return new Not(inner);
  }

  /**
   * A call fails if any argument does. Unless it is negated, false hides a row as unknown does, and
   * the plainer filter can use an index.
   */
  private RowFilter call(ExpressionTree part) {
    ExpressionTree outer = call;
    call = requireNonNullElse(outer, part);
    List<? extends ExpressionTree> inlined = inline(part);
    RowFilter whole =
        inlined.isEmpty() ? new Not(REPORTED) : filter(inlined.get(inlined.size() - 1));
    for (int index = 0; index < inlined.size() - 1; index++) {
      ExpressionTree argument = inlined.get(index).operands().get(0);
      RowFilter known =
          readsRow(argument)
              ? new Compare(operand(argument), Relation.EQ, operand(argument))
              : new RowFilter.RowIndependent(inlined.get(index));
      whole =
          negations == 0 ? new And(whole, known) : new Or(new And(whole, known), new Not(known));
    }
    call = outer;
    return whole;
  }

  /** Empty if the function has no body that fits here, which is then an error of the program. */
  private List<? extends ExpressionTree> inline(ExpressionTree part) {
    try {
      return part.inlined(this::conforms);
    } catch (InvalidExpressionException invalid) {
      where.error(
          offset(part),
          part.function() + " cannot be called here. " + invalid.errors().get(0).message() + ".");
      return List.of();
    }
  }

  private boolean conforms(ExpressionTree argument, DeclaredType parameter) {
    if (argument.form() != Form.PATH || !readsRow(argument)) {
      return false;
    }
    FieldType column = "self".equals(argument.name()) ? null : typeOf(argument);
    return column == null || ((FunctionType) parameter).keeps(column);
  }

  private int offset(ExpressionTree part) {
    return requireNonNullElse(call, part).offset();
  }

  /** The last term is never true. It keeps the whole unknown where the condition is. */
  private RowFilter conditional(ExpressionTree condition, ExpressionTree yes, ExpressionTree no) {
    return new Or(
        new Or(new And(filter(condition), filter(yes)), new And(negation(condition), filter(no))),
        new And(filter(condition), negation(condition)));
  }

  private RowFilter membership(ExpressionTree item, ExpressionTree list) {
    if (!readsRow(list) && list.type() instanceof ValueType.ListType) {
      return new Compare(operand(item), Relation.IN, new Parameter(list));
    }
    if (list.form() == Form.PATH && list.type() instanceof ValueType.ListType && !readsRow(item)) {
      return new Compare(operand(item), Relation.IN, new Column(path(list)));
    }
    if (list.form() != Form.LIST) {
      return reportUntranslatable(list);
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

  private Operand operand(ExpressionTree part) {
    if (part.type() == ValueType.Scalar.NULL) {
      where.error(offset(part), "In 'where', test for an absent value with has(self.field).");
    }
    if (!readsRow(part)) {
      return new Parameter(part);
    }
    if (part.form() != Form.PATH
        || part.type().equals(FileValue.TYPE)
        || part.type() instanceof ValueType.ListType) {
      reportUntranslatable(part);
      return new Parameter(TRUE);
    }
    // A ref holds its target's id, so reading that needs no join.
    return new Column("self".equals(part.name()) ? "id" : path(part).replaceFirst("\\.id$", ""));
  }

  private String path(ExpressionTree part) {
    FieldType unused = typeOf(part);
    return requireNonNull(part.name()).substring(SELF.length());
  }

  private @Nullable FieldType typeOf(ExpressionTree part) {
    String path = requireNonNull(part.name()).substring(SELF.length());
    return columns.typeAt(new SourceString(path, where.positionAt(offset(part))));
  }

  private RowFilter reportUntranslatable(ExpressionTree part) {
    where.error(
        offset(part),
        "This part of 'where' cannot be lowered to SQL. Compare a field of self as it is, or derive a field and test that.");
    return REPORTED;
  }

  private static boolean readsRow(ExpressionTree part) {
    return part.paths().stream().anyMatch(path -> (path + ".").startsWith(SELF));
  }
}
