package dev.docket.audit;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;

/** The page sizes and paging errors that the audit queries share. */
public final class Pages {
  public static final int DEFAULT_LIMIT = 50;
  public static final int MAX_LIMIT = 200;

  private Pages() {}

  static void require(int limit) {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw ErrorCode.REQUEST_INVALID.refusal("limit must be from 1 to " + MAX_LIMIT + ".");
    }
  }

  public static RefusedException foreignCursor() {
    return ErrorCode.REQUEST_INVALID.refusal("after is not the next of an earlier page.");
  }
}
