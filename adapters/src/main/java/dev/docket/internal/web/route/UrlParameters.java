package dev.docket.internal.web.route;

import dev.docket.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;

/** Checks the parameters in the query string of a request. */
final class UrlParameters {
  private UrlParameters() {}

  /**
   * Refuses any other parameter. One that was ignored would look like a filter, or a dry run, that
   * had been applied.
   */
  static void allowOnly(HttpServletRequest http, String... known) {
    for (String name : http.getParameterMap().keySet()) {
      if (!List.of(known).contains(name)) {
        throw ErrorCode.REQUEST_INVALID.refusal(
            "The parameter '%s' is not known here; this route takes %s."
                .formatted(name, known.length == 0 ? "none" : String.join(", ", known)));
      }
    }
  }
}
