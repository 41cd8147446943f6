package dev.docket.internal.blueprint.expression.compiler;

import static java.util.stream.Collectors.joining;

import dev.docket.internal.blueprint.expression.DeclaredFunction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression that does not compile, with everything that is wrong with it. */
public final class InvalidExpressionException extends RuntimeException {
  /**
   * One error in the expression.
   *
   * @param offset where it is, as an index into the source string
   * @param name the variable, field or function that is unknown, if that is the error
   * @param candidates the names that would have been known in its place, sorted
   * @param function the called function in whose body the error lies, if it does
   */
  public record CompileError(
      int offset,
      String message,
      @Nullable String name,
      List<String> candidates,
      @Nullable DeclaredFunction function) {
    CompileError(int offset, String message, @Nullable String name, List<String> candidates) {
      this(offset, message, name, candidates, null);
    }

    CompileError(int offset, String message) {
      this(offset, message, null, List.of());
    }
  }

  private final List<CompileError> errors;

  InvalidExpressionException(List<CompileError> errors) {
    super(errors.stream().map(CompileError::message).collect(joining("; ")), null, false, false);
    this.errors = List.copyOf(errors);
  }

  /** Never empty, and in the order of the source. */
  public List<CompileError> errors() {
    return errors;
  }
}
