package dev.docket.internal.web.http;

import dev.docket.error.ErrorCode;
import dev.docket.error.StartupException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.web.cors.CorsConfiguration;
import org.springframework.web.cors.CorsProcessor;
import org.springframework.web.cors.CorsUtils;
import org.springframework.web.cors.DefaultCorsProcessor;

/**
 * Lets pages of the listed origins call Docket from a browser. By default there are none. Cookies
 * are never allowed, so such a page sends a token.
 */
public final class CorsPolicy {
  public static final String SETTING = "docket.cors.allowed-origins";

  private static final Pattern ORIGIN =
      Pattern.compile("\\*|[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\\[[0-9a-f:]+])(:[0-9]{1,5})?");
  private static final CorsProcessor PROCESSOR = new DefaultCorsProcessor();

  private final CorsConfiguration allowed = new CorsConfiguration();
  private final List<String> origins;

  /** Throws {@link StartupException} if the setting holds anything but origins. */
  public CorsPolicy(Environment environment) {
    origins =
        Binder.get(environment)
            .bind(SETTING, Bindable.listOf(String.class))
            .orElseGet(List::of)
            .stream()
            .filter(written -> !written.isBlank())
            .map(CorsPolicy::origin)
            .toList();
    allowed.setAllowedOrigins(origins);
    allowed.addAllowedMethod(CorsConfiguration.ALL);
    allowed.addAllowedHeader(CorsConfiguration.ALL);
    allowed.setExposedHeaders(
        List.of(
            HttpHeaders.RETRY_AFTER,
            HttpHeaders.WWW_AUTHENTICATE,
            HttpHeaders.CONTENT_DISPOSITION));
    allowed.setMaxAge(Duration.ofMinutes(10));
  }

  /** An origin as a browser sends it: in lower case, with no path and no default port. */
  private static String origin(String written) {
    String origin =
        written
            .strip()
            .toLowerCase(Locale.ROOT)
            .replaceFirst("/$", "")
            .replaceFirst("^(http://.*):80$|^(https://.*):443$", "$1$2");
    if (!ORIGIN.matcher(origin).matches()) {
      throw new StartupException(
          "%s holds '%s', which is neither * nor an origin such as https://app.example.com."
              .formatted(SETTING, written));
    }
    return origin;
  }

  public List<String> origins() {
    return origins;
  }

  /**
   * Adds the headers for a listed origin, and says whether that has answered the request. Of other
   * origins only a preflight is refused, since behind a proxy Docket's own origin looks foreign.
   */
  boolean answers(HttpServletRequest request, HttpServletResponse response) throws IOException {
    boolean preflight = CorsUtils.isPreFlightRequest(request);
    if (allowed.checkOrigin(request.getHeader(HttpHeaders.ORIGIN)) != null) {
      return !PROCESSOR.processRequest(allowed, request, response) || preflight;
    }
    if (preflight) {
      throw ErrorCode.ACCESS_DENIED.refusal("The request's Origin is not in " + SETTING + ".");
    }
    return false;
  }
}
