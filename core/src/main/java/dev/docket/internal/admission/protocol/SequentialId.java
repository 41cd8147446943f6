package dev.docket.internal.admission.protocol;

import java.util.regex.Pattern;

/**
 * The kinds of id that a cluster numbers from 1, such as {@code run-1}. A delete resets none of
 * them.
 */
public enum SequentialId {
  RUN("run-"),
  CURSOR("cursor-"),
  SUBSCRIPTION("sub-");

  private static final Pattern NUMBER = Pattern.compile("[1-9][0-9]{0,17}");

  private final String prefix;

  SequentialId(String prefix) {
    this.prefix = prefix;
  }

  public String id(long number) {
    return prefix + number;
  }

  /** The number in an id, or 0 if the text is not an id of this kind. No id has the number 0. */
  public long numberIn(String id) {
    String digits = id.startsWith(prefix) ? id.substring(prefix.length()) : "";
    return NUMBER.matcher(digits).matches() ? Long.parseLong(digits) : 0;
  }
}
