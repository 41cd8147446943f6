package dev.docket.internal.request;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;

/** The page sizes and paging errors that the audit queries share. */
public final class AuditPaging {
  public static final int DEFAULT_LIMIT = 50;
  public static final int MAX_LIMIT = 200;

  private AuditPaging() {}

  public static void requireLimit(int limit) {
    requireLimit(limit, MAX_LIMIT);
  }

  public static void requireLimit(int limit, int max) {
    if (limit < 1 || limit > max) {
      throw ErrorCode.REQUEST_INVALID.refusal("limit must be from 1 to " + max + ".");
    }
  }

  public static RefusedException invalidCursor() {
    return ErrorCode.REQUEST_INVALID.refusal("after is not the next of an earlier page.");
  }
}
