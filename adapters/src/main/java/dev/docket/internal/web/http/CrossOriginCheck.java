package dev.docket.internal.web.http;

import dev.docket.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Set;
import org.springframework.http.HttpHeaders;

/**
 * Guards against cross-site request forgery. A browser adds cookies and Basic credentials to any
 * page's requests, so one that can change something must come from this server's own pages. A
 * WebSocket counts as such, though it opens with a GET.
 */
final class CrossOriginCheck {
  private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD");

  private CrossOriginCheck() {}

  static void requireOwnOrigin(HttpServletRequest request) {
    boolean safe =
        SAFE_METHODS.contains(request.getMethod())
            && !"websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE));
    if (!safe && isCrossOrigin(request)) {
      throw ErrorCode.ACCESS_DENIED.refusal(
          "A page of another origin cannot act for the signed-in user. Send a bearer token.");
    }
  }

  /** A request with neither header is not from a browser. A proxy may have changed the scheme. */
  private static boolean isCrossOrigin(HttpServletRequest request) {
    String site = request.getHeader("Sec-Fetch-Site");
    if (site != null) {
      return !site.equals("same-origin");
    }
    String origin = request.getHeader(HttpHeaders.ORIGIN);
    return origin != null
        && !origin
            .replaceFirst("^https?://", "")
            .equalsIgnoreCase(request.getHeader(HttpHeaders.HOST));
  }
}
