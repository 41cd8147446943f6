package dev.docket.internal.request;

/** Keeps users' text short where a message repeats it. */
public final class Excerpts {
  private Excerpts() {}

  /** Cuts longer text after this many code points, and marks the cut. */
  public static String shorten(String text, int maxLength) {
    return text.codePointCount(0, text.length()) <= maxLength
        ? text
        : text.substring(0, text.offsetByCodePoints(0, maxLength)) + "…";
  }
}
