package dev.docket.internal.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** Makes text a file name that is no path, hides no extension, and fits a header's line. */
public final class SafeFileName {
  private static final int MAX_BYTES = 200;
  private static final int MAX_EXTENSION = 16;
  private static final Pattern UNSAFE =
      Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}\\p{Zl}\\p{Zp}/\\\\:*?\"<>|]");
  private static final Pattern EDGES = Pattern.compile("^[. ]++|(?<![. ])[. ]++$");

  private SafeFileName() {}

  public static String of(String text) {
    String name = EDGES.matcher(UNSAFE.matcher(text).replaceAll("_")).replaceAll("");
    int dot = name.lastIndexOf('.');
    int split = dot >= 0 && name.length() - dot <= MAX_EXTENSION ? dot : name.length();
    var kept = new StringBuilder();
    int room = MAX_BYTES - name.substring(split).getBytes(UTF_8).length;
    for (int character : name.substring(0, split).codePoints().limit(MAX_BYTES).toArray()) {
      room -= Character.toString(character).getBytes(UTF_8).length;
      if (room >= 0) {
        kept.appendCodePoint(character);
      }
    }
    return name.isEmpty() ? "file" : kept + name.substring(split);
  }
}
