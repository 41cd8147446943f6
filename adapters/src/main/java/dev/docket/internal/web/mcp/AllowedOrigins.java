package dev.docket.internal.web.mcp;

import dev.docket.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** The web origins that may call MCP: the server's own, and those that its settings list. */
public final class AllowedOrigins {
  public static final String SETTING = "docket.mcp.allowed-origins";

  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(localhost|127(\\.[0-9]{1,3}){3}|\\[::1]|0(:0){6}:1)(:[0-9]+)?");

  private final List<String> listed;

  public AllowedOrigins(List<String> listed) {
    this.listed = listed.stream().map(origin -> origin.replaceFirst("/$", "")).toList();
  }

  /** Refuses a request from any other origin. One with no {@code Origin} is not from a browser. */
  public void check(HttpServletRequest request) {
    for (String origin : Collections.list(request.getHeaders("Origin"))) {
      if (!isOwn(origin, request) && listed.stream().noneMatch(origin::equalsIgnoreCase)) {
        throw ErrorCode.ACCESS_DENIED.refusal(
            "The request's Origin is neither this server's own nor in " + SETTING + ".");
      }
    }
  }

  /**
   * The scheme is ignored, since a proxy may have terminated TLS. On a loopback address only a
   * loopback host name counts as the server's own, which prevents DNS rebinding.
   */
  private static boolean isOwn(String origin, HttpServletRequest request) {
    String host = String.valueOf(request.getHeader("Host"));
    return (origin.equalsIgnoreCase("http://" + host) || origin.equalsIgnoreCase("https://" + host))
        && (LOOPBACK.matcher(host).matches()
            || !LOOPBACK.matcher(request.getLocalAddr()).matches());
  }
}
