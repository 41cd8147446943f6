package dev.docket.internal.blueprint.expression.compiler;

import dev.docket.internal.blueprint.expression.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The syntax tree of a compiled expression, for code that analyses or translates it.
 *
 * @param expression this part as an expression of its own, with its own type and paths
 * @param offset where it starts, as an index into the whole source
 * @param operands left to right, a receiver first. A macro shows only the list that it ranges over.
 * @param path for {@link Form#PATH} and {@link Form#HAS}, the dotted path from its variable on:
 *     {@code self.owner.login}
 */
public record ExpressionTree(
    Form form,
    Expression expression,
    int offset,
    List<ExpressionTree> operands,
    @Nullable String path) {
  /** What a part does. */
  public enum Form {
    AND,
    OR,
    NOT,
    /** {@code has()} of a path. It has no operands. */
    HAS,
    EQ,
    NE,
    LT,
    LTE,
    GT,
    GTE,
    IN,
    STARTS_WITH,
    ENDS_WITH,
    CONTAINS,
    /** {@code a ? b : c}. */
    CONDITIONAL,
    /** A variable, or fields selected from one. It has no operands. */
    PATH,
    /** A literal scalar, which any scope can evaluate. */
    LITERAL,
    /** A list literal. */
    LIST,
    OTHER
  }

  /** The tree of an expression that an {@link ExpressionCompiler} made. */
  public static ExpressionTree of(Expression expression) {
    CompiledTerm term = (CompiledTerm) expression;
    return new ExpressionTree(
        term.form(),
        term,
        term.span().start(),
        term.operands().stream().map(ExpressionTree::of).toList(),
        term.path());
  }
}
