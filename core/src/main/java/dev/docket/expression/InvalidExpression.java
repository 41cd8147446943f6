package dev.docket.expression;

import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An expression that does not compile, with everything that is wrong with it. */
public final class InvalidExpression extends RuntimeException {
  /**
   * One error in the expression.
   *
   * @param offset where it is, as an index into the source string
   * @param name the variable, field or function that is unknown, if that is the error
   * @param candidates the names that would have been known in its place, sorted
   */
  public record Fault(int offset, String message, @Nullable String name, List<String> candidates) {
    Fault(int offset, String message) {
      this(offset, message, null, List.of());
    }
  }

  private final List<Fault> faults;

  InvalidExpression(List<Fault> faults) {
    super(
        faults.stream().map(Fault::message).collect(Collectors.joining("; ")), null, false, false);
    this.faults = List.copyOf(faults);
  }

  /** Never empty, and in the order of the source. */
  public List<Fault> faults() {
    return faults;
  }
}
