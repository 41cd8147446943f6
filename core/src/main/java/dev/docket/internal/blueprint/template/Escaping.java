package dev.docket.internal.blueprint.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.regex.Pattern;

/** How a value is written, so that it stays a value in its place. */
public enum Escaping {
  /** Between tags, where it keeps its line breaks. */
  TEXT,
  /** In a quoted attribute or the document's title. */
  ATTRIBUTE,
  /** At the start of a link, where it brings the scheme. */
  LINK,
  /** At the start of an image's source. */
  IMAGE,
  /** Later in a link or a source. */
  URL_PART;

  static final Pattern LINK_START = Pattern.compile("(?i)https?://|mailto:|tel:");
  private static final Pattern IMAGE_START =
      Pattern.compile("(?i)https?://|data:image/(png|jpeg|gif);base64,");
  private static final Pattern LINE_BREAK = Pattern.compile("\r\n?|\n");
  private static final String NOWHERE = "about:invalid#";

  String apply(String value) {
    return switch (this) {
      case TEXT -> LINE_BREAK.matcher(html(value)).replaceAll("<br>");
      case ATTRIBUTE -> html(value);
      case LINK -> url(value, LINK_START);
      case IMAGE -> url(value, IMAGE_START);
      case URL_PART -> URLEncoder.encode(value, UTF_8).replace("+", "%20");
    };
  }

  private static String url(String value, Pattern start) {
    return start.matcher(value).lookingAt() ? html(value) : NOWHERE;
  }

  private static String html(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;");
  }
}
