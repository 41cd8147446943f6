package dev.docket.internal.cli.adopt;

import java.util.List;

/** An SQL expression, from a check or a default. */
sealed interface Sql {
  /** A column, or a word such as {@code CURRENT_DATE} if it is not quoted. */
  record Name(String text, boolean quoted) implements Sql {}

  /** A {@code String}, {@code BigDecimal} or {@code Boolean}. */
  record Literal(Object value) implements Sql {}

  /** An operator or a function, in lower case. */
  record Call(String operator, List<Sql> operands) implements Sql {
    Call(String operator, Sql... operands) {
      this(operator, List.of(operands));
    }
  }

  /** Thrown for SQL that has no equivalent in a program. */
  final class Unsupported extends RuntimeException {
    private static final long serialVersionUID = 1;

    Unsupported() {
      super(null, null, false, false);
    }
  }
}
