package dev.docket.internal.blueprint.expression;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * The rules by which a program is read. A seed names the version that decided it, so that the same
 * rules decide it again. A change that could alter a decision needs a new version.
 */
public enum LanguageVersion {
  /** That of a seed that names none. */
  V1,

  /**
   * Composes text, refuses blank text where it is required and timestamps that it cannot keep, and
   * lets empty text repeat under a unique key. A computed field may read an absent one, {@code has}
   * finds a map's null, and referrers are looked for at the end of the unit.
   */
  V2;

  /** Decides every new request, once format 1's tables have been replaced. */
  public static final LanguageVersion LATEST = V2;

  @JsonCreator
  public static LanguageVersion of(int number) {
    if (number < 1 || number > LATEST.number()) {
      throw new IllegalArgumentException(
          "This Docket does not know version %d of the language. Upgrade Docket."
              .formatted(number));
    }
    return values()[number - 1];
  }

  @JsonValue
  public int number() {
    return switch (this) {
      case V1 -> 1;
      case V2 -> 2;
    };
  }

  public boolean isAtLeast(LanguageVersion other) {
    return compareTo(other) >= 0;
  }
}
