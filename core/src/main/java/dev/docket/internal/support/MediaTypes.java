package dev.docket.internal.support;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Media types as callers send them and programs list them. */
public final class MediaTypes {
  public static final String RULE = "must be a media type, such as application/pdf";

  private static final Pattern MEDIA_TYPE =
      Pattern.compile("[\\w!#$&^.+-]{1,127}/[\\w!#$&^.+-]{1,127}( *;[ -~]{0,255})?");

  private MediaTypes() {}

  public static boolean isValid(String mediaType) {
    return MEDIA_TYPE.matcher(mediaType).matches();
  }

  /** Whether a program may list it: a media type with no parameters, or a wildcard. */
  public static boolean isRange(String listed) {
    return listed.matches("\\*/\\*|[\\w.+-]{1,127}/([\\w.+-]{1,127}|\\*)");
  }

  /**
   * Whether a list accepts a media type. An empty list accepts all. Letter case and parameters are
   * ignored, and {@code image/*} accepts any image.
   */
  public static boolean accepts(List<String> listed, String offered) {
    return listed.isEmpty()
        || listed.stream().anyMatch(type -> covers(essence(type), essence(offered)));
  }

  /** The type and subtype, in lower case. */
  public static String essence(String mediaType) {
    return mediaType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
  }

  private static boolean covers(String wanted, String offered) {
    return wanted.endsWith("/*")
        ? wanted.equals("*/*") || offered.startsWith(wanted.substring(0, wanted.length() - 1))
        : wanted.equals(offered);
  }
}
