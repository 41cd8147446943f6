package dev.docket.expression;

import java.util.Map;

/** Compiles the expressions of one program. */
public final class ExpressionCompiler {
  private final Map<String, Map<String, ValueType>> structs;

  /**
   * Makes one that knows these structs.
   *
   * @param structs each struct's fields, by its name. They may refer to each other in cycles. One
   *     that has an {@code id} field and no colon in its name is an instance.
   */
  public ExpressionCompiler(Map<String, Map<String, ValueType>> structs) {
    this.structs = structs;
  }

  /** Throws {@link InvalidExpression} with every fault of the source. */
  @SuppressWarnings("DoNotCallSuggester")
  public Expression compile(String source, Map<String, ValueType> variables, boolean allowNext) {
    throw new UnsupportedOperationException(structs.keySet().toString());
  }
}
