package dev.docket.internal.blueprint.expression.compiler;

import dev.docket.internal.blueprint.expression.Expression;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A compiled expression as a syntax tree, for code that analyses or translates it. Each part is an
 * expression of its own, with its own type and paths.
 */
public interface ExpressionTree extends Expression {
  /** What a part does. */
  enum Form {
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
    /** A literal scalar. */
    LITERAL,
    /** A list literal. */
    LIST,
    /** A macro. Its operands are the range, the condition and the result for each element. */
    MACRO,
    OTHER
  }

  Form form();

  /** Where it starts, as an index into the whole source. */
  int offset();

  /** Left to right, with a receiver first. */
  List<? extends ExpressionTree> operands();

  /**
   * For {@link Form#PATH} and {@link Form#HAS}, the dotted path from its variable on, such as
   * {@code self.owner.login}. For a macro, its variable. For a call into the library, the function.
   */
  @Nullable String name();

  /** The value, if this is a literal scalar. */
  @Nullable Object constant();
}
