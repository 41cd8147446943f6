package dev.docket.admission;

import java.util.regex.Pattern;

/** The identifiers that a cluster counts from 1. A delete resets none of them. */
public enum Counter {
  RUN("run-"),
  CURSOR("cursor-"),
  SUBSCRIPTION("sub-");

  private static final Pattern NUMBER = Pattern.compile("[1-9][0-9]{0,17}");

  private final String prefix;

  Counter(String prefix) {
    this.prefix = prefix;
  }

  public String id(long number) {
    return prefix + number;
  }

  /** The number in an id, or 0, which nothing has, if this counter never gives such an id. */
  public long numberIn(String id) {
    String digits = id.startsWith(prefix) ? id.substring(prefix.length()) : "";
    return NUMBER.matcher(digits).matches() ? Long.parseLong(digits) : 0;
  }
}
