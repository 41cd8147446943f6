package dev.docket.internal.blueprint.expression;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The state of one evaluation. */
public final class EvaluationFrame {
  public static final int MAX_LOCALS = 16;
  public static final int MAX_PARAMETERS = 16;

  public final EvaluationScope scope;
  public final StepBudget budget;
  private final @Nullable BiConsumer<String, @Nullable Object> observer;
  private @Nullable Set<String> observedSources;
  private @Nullable Object @Nullable [] locals;

  public EvaluationFrame(
      EvaluationScope scope, @Nullable BiConsumer<String, @Nullable Object> observer) {
    this.scope = scope;
    this.budget = scope.budget();
    this.observer = observer;
  }

  public boolean isAtLeast(LanguageVersion version) {
    return scope.language().isAtLeast(version);
  }

  /**
   * Text as functions and comparisons see it. A value that is only passed on keeps its spelling.
   */
  public String composed(String text) {
    return isAtLeast(LanguageVersion.V2) ? UnicodeText.compose(text) : text;
  }

  /** A frame for a function's body, which has variables of its own. */
  public EvaluationFrame enterFunction() {
    return new EvaluationFrame(scope, observer == null ? null : this::observe);
  }

  /**
   * Gives a parameter or a macro's variable its value. The slot is its index among those in scope.
   */
  public void bind(int slot, @Nullable Object value) {
    if (locals == null) {
      locals = new Object[MAX_PARAMETERS + MAX_LOCALS];
    }
    locals[slot] = value;
  }

  /** Throws the {@link ExpressionFailure} that was bound in place of a value, if one was. */
  public @Nullable Object local(int slot) {
    Object value = requireNonNull(locals)[slot];
    if (value instanceof ExpressionFailure failure) {
      throw failure;
    }
    return value;
  }

  /**
   * Passes a value to the observer, once for each source text, however often a macro evaluates it.
   */
  public void observe(String text, @Nullable Object value) {
    if (observer == null) {
      return;
    }
    if (observedSources == null) {
      observedSources = new HashSet<>();
    }
    if (observedSources.add(text)) {
      observer.accept(text, value);
    }
  }
}
