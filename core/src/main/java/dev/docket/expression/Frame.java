package dev.docket.expression;

import static java.util.Objects.requireNonNull;

import java.util.HashSet;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The state of one evaluation. */
final class Frame {
  static final int MAX_LOCALS = 16;

  final Scope scope;
  final Fuel fuel;
  private final @Nullable BiConsumer<String, @Nullable Object> observer;
  private @Nullable Set<String> told;
  private @Nullable Object @Nullable [] locals;

  Frame(Scope scope, @Nullable BiConsumer<String, @Nullable Object> observer) {
    this.scope = scope;
    this.fuel = scope.fuel();
    this.observer = observer;
  }

  boolean follows(LanguageVersion version) {
    return scope.language().isAtLeast(version);
  }

  /**
   * Text as functions and comparisons see it. A value that is only passed on keeps its spelling.
   */
  String composed(String text) {
    return follows(LanguageVersion.V2) ? UnicodeText.compose(text) : text;
  }

  /** Gives a macro's variable its next value. The slot is the macro's depth among macros. */
  void bind(int slot, @Nullable Object value) {
    if (locals == null) {
      locals = new Object[MAX_LOCALS];
    }
    locals[slot] = value;
  }

  @Nullable Object local(int slot) {
    return requireNonNull(locals)[slot];
  }

  /**
   * Passes a value to the observer, once for each source text, however often a macro evaluates it.
   */
  void tell(String text, @Nullable Object value) {
    if (observer == null) {
      return;
    }
    if (told == null) {
      told = new HashSet<>();
    }
    if (told.add(text)) {
      observer.accept(text, value);
    }
  }
}
