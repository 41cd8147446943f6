package dev.docket.query;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.json.Json;

/** Refusals with {@code QUERY_INVALID}. */
public final class InvalidQuery {
  private static final int MAX_QUOTED_LENGTH = 200;

  private InvalidQuery() {}

  public static RefusedException because(String message) {
    return ErrorCode.QUERY_INVALID.refusal(message);
  }

  /** The message is the quoted field and then {@code fault}. The details name the field too. */
  public static RefusedException about(String field, String fault) {
    return new RefusedException(
        ErrorCode.QUERY_INVALID
            .problem(quote(field) + " " + fault)
            .withDetail("field", shorten(field)));
  }

  /** A caller's word, made safe to repeat. */
  public static String quote(String word) {
    return Json.text(shorten(word));
  }

  private static String shorten(String word) {
    return word.codePointCount(0, word.length()) <= MAX_QUOTED_LENGTH
        ? word
        : word.substring(0, word.offsetByCodePoints(0, MAX_QUOTED_LENGTH)) + "…";
  }
}
