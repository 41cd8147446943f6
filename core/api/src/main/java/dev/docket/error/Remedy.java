package dev.docket.error;

import org.jspecify.annotations.Nullable;

/**
 * Something a client can offer: {@code edit} a field, take another {@code action}, {@code retry},
 * or {@code contact} someone.
 */
public record Remedy(String type, String label, @Nullable String field, @Nullable String action) {
  public static Remedy edit(String field, String label) {
    return new Remedy("edit", label, field, null);
  }

  public static Remedy retry(String label) {
    return new Remedy("retry", label, null, null);
  }
}
