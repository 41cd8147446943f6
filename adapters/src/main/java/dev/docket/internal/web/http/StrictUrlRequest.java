package dev.docket.internal.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.error.ErrorCode;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.net.URLDecoder;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * Turns off two servlet conventions. A semicolon stays part of its path segment; otherwise {@code
 * a;b} would name the instance {@code a}. Parameters come only from the URL; otherwise reading one
 * would consume a body that curl has labelled as a form.
 */
final class StrictUrlRequest extends HttpServletRequestWrapper {
  private final Map<String, String[]> parameters = new LinkedHashMap<>();

  StrictUrlRequest(HttpServletRequest request) {
    super(request);
    for (String pair : StringUtils.tokenizeToStringArray(request.getQueryString(), "&")) {
      String[] parts = pair.split("=", 2);
      String value = parts.length == 2 ? decode(parts[1]) : "";
      if (parameters.put(decode(parts[0]), new String[] {value}) != null) {
        throw ErrorCode.REQUEST_INVALID.refusal("The parameter '" + parts[0] + "' is given twice.");
      }
    }
  }

  private static String decode(String encoded) {
    try {
      String text = URLDecoder.decode(encoded, UTF_8);
      if (text.indexOf('\uFFFD') < 0) {
        return text;
      }
    } catch (IllegalArgumentException badEscape) {
      // Refused below, like bytes that are not UTF-8.
    }
    throw ErrorCode.REQUEST_INVALID.refusal("The URL's query is not percent-encoded UTF-8.");
  }

  @Override
  public String getRequestURI() {
    return super.getRequestURI().replace(";", "%3B");
  }

  @Override
  public @Nullable String getParameter(String name) {
    String[] values = parameters.get(name);
    return values == null ? null : values[0];
  }

  @Override
  public String @Nullable [] getParameterValues(String name) {
    return parameters.get(name);
  }

  @Override
  public Enumeration<String> getParameterNames() {
    return Collections.enumeration(parameters.keySet());
  }

  @Override
  public Map<String, String[]> getParameterMap() {
    return Collections.unmodifiableMap(parameters);
  }
}
