package dev.docket.internal.web.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.action.ActionRequest;
import dev.docket.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** The headers that Docket reads and writes. */
public final class DocketHeaders {
  public static final String CORRELATION_ID = "X-Correlation-Id";
  private static final Pattern PLAIN_ID = Pattern.compile("[!-~]{1,128}");

  private DocketHeaders() {}

  /**
   * Forbids caching, content sniffing, framing and scripts. A route that serves a page replaces the
   * content security policy.
   */
  static void setSecurityHeaders(HttpServletResponse response) {
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    response.setHeader("X-Content-Type-Options", "nosniff");
    response.setHeader("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
    response.setHeader("Referrer-Policy", "no-referrer");
  }

  public static Map<String, String> forStatus(int status) {
    return switch (status) {
      case 401 -> Map.of(HttpHeaders.WWW_AUTHENTICATE, "Bearer realm=\"docket\"");
      case 503 -> Map.of(HttpHeaders.RETRY_AFTER, "1");
      default -> Map.of();
    };
  }

  /** The caller's id if it is safe to echo, or else a new one. It is stable for the request. */
  public static String correlationId(HttpServletRequest request) {
    if (request.getAttribute(CORRELATION_ID) instanceof String known) {
      return known;
    }
    String given = request.getHeader(CORRELATION_ID);
    String id =
        given != null && PLAIN_ID.matcher(given).matches() ? given : UUID.randomUUID().toString();
    request.setAttribute(CORRELATION_ID, id);
    return id;
  }

  /** The correlation id and the trace that the caller sent, if any. */
  public static ActionRequest.Lineage lineage(HttpServletRequest request) {
    return new ActionRequest.Lineage(
        request.getHeader(CORRELATION_ID) == null ? null : correlationId(request),
        null,
        request.getHeader(ActionRequest.Lineage.TRACEPARENT));
  }

  /** A header read as UTF-8, so that a key means the same here as in a body. */
  public static @Nullable String text(HttpServletRequest request, String name) {
    List<String> values = Collections.list(request.getHeaders(name));
    if (values.size() > 1) {
      throw ErrorCode.REQUEST_INVALID.refusal("The header " + name + " is given twice.");
    }
    try {
      return values.isEmpty()
          ? null
          : UTF_8.newDecoder().decode(ISO_8859_1.encode(values.get(0))).toString();
    } catch (CharacterCodingException notText) {
      throw ErrorCode.REQUEST_INVALID.refusal("The header " + name + " is not UTF-8.");
    }
  }
}
