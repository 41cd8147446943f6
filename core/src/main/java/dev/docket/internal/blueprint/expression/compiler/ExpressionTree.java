package dev.docket.internal.blueprint.expression.compiler;

import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.DeclaredType;
import dev.docket.internal.blueprint.expression.Expression;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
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
    /**
     * A macro. Its operands are the range, the condition or sort key, and the result for each
     * element.
     */
    MACRO,
    /**
     * A call of a program's function. Its operands are the arguments, and then the body, whose
     * offsets are into its own source.
     */
    CALL,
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

  /** For {@link Form#CALL}, what it calls. */
  @Nullable DeclaredFunction function();

  /**
   * For a {@link Form#CALL} outside any macro: for each argument a condition that is true or fails,
   * whose one operand is the argument, and then the body with the arguments in place of its
   * parameters. Empty if it has no valid body. Throws {@link InvalidExpressionException}.
   *
   * @param conforms whether an argument already has its parameter's type, and so stands as it is
   */
  List<? extends ExpressionTree> inlined(BiPredicate<ExpressionTree, DeclaredType> conforms);

  /** Whether it is a call of {@code next}, whose one operand is the sequence's name. */
  default boolean takesNumber() {
    return form() == Form.OTHER && "next".equals(name());
  }

  /** This and all the parts below it, those in the bodies of functions included. */
  default Stream<ExpressionTree> parts() {
    return Stream.concat(Stream.of(this), operands().stream().flatMap(ExpressionTree::parts));
  }

  @Override
  default List<DeclaredFunction> functions() {
    return parts().flatMap(part -> Stream.ofNullable(part.function())).distinct().toList();
  }
}
