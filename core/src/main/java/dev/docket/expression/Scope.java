package dev.docket.expression;

import org.jspecify.annotations.Nullable;

/** What an expression sees while it runs. */
public interface Scope {
  /** The value of a name such as {@code self} or {@code now}, or null where it has none. */
  @Nullable Object variable(String name);

  /** Shared by all the expressions of one request. */
  Fuel fuel();

  /** Whose rules apply. Only the replay of an old record has any but the latest. */
  default LanguageVersion language() {
    return LanguageVersion.LATEST;
  }

  /** Serves {@code next('name')}, which the linker allows only where a scope offers it. */
  default long next(String sequence) {
    throw new ExpressionFailure("next() is not available here");
  }
}
