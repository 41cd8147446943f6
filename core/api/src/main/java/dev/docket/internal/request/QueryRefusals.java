package dev.docket.internal.request;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;

/** Creates refusals with the code {@code QUERY_INVALID}. */
public final class QueryRefusals {
  private static final int MAX_QUOTED_LENGTH = 200;

  private QueryRefusals() {}

  public static RefusedException invalid(String message) {
    return ErrorCode.QUERY_INVALID.refusal(message);
  }

  /** The message is the quoted field followed by the reason. The details name the field too. */
  public static RefusedException invalidField(String field, String reason) {
    return new RefusedException(
        ErrorCode.QUERY_INVALID
            .problem(quote(field) + " " + reason)
            .withDetail("field", Excerpts.shorten(field, MAX_QUOTED_LENGTH)));
  }

  /** Quotes and shortens a caller's text, so that a message can repeat it safely. */
  public static String quote(String word) {
    return Json.text(Excerpts.shorten(word, MAX_QUOTED_LENGTH));
  }
}
