package dev.docket.internal.request;

import org.jspecify.annotations.Nullable;

/**
 * Validates free text that identifies something: ids, tenants and keys. An unpaired surrogate is
 * refused because it has no UTF-8 form, so two names that differed only there would be stored as
 * one.
 */
public final class NameRules {
  /** Of a request's source, and of the ids in its lineage. */
  public static final int MAX_LABEL_LENGTH = 256;

  private NameRules() {}

  public static boolean isValid(String name, int maxLength) {
    int length = 0;
    for (int at = 0; at < name.length() && length <= maxLength; length++) {
      int c = name.codePointAt(at);
      if (Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE) {
        return false;
      }
      at += Character.charCount(c);
    }
    return length > 0 && length <= maxLength;
  }

  /** The rule as the end of a sentence. */
  public static String rule(int maxLength) {
    return "must be 1 to " + maxLength + " characters, none of them a control character";
  }

  public static String require(String what, @Nullable String name, int maxLength) {
    if (name == null || !isValid(name, maxLength)) {
      throw new IllegalArgumentException(what + " " + rule(maxLength) + ".");
    }
    return name;
  }
}
