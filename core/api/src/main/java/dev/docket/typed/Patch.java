package dev.docket.typed;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * A payload's member where being left out and being null differ. An update leaves alone a field
 * that is omitted, and an import gives it its default.
 *
 * @param value null if it is omitted or cleared
 */
public record Patch<T>(boolean omitted, @Nullable T value) {
  public Patch {
    if (omitted && value != null) {
      throw new IllegalArgumentException("An omitted member has no value.");
    }
  }

  public static <T> Patch<T> omit() {
    return new Patch<>(true, null);
  }

  public static <T> Patch<T> clear() {
    return new Patch<>(false, null);
  }

  public static <T> Patch<T> to(T value) {
    return new Patch<>(false, requireNonNull(value, "To clear a field, use Patch.clear()."));
  }
}
