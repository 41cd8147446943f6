package dev.docket.json;

import tools.jackson.databind.JsonNode;

/** How much a JSON value holds, found without writing it out. */
public final class Weight {
  /**
   * What any value counts, beside its text. Decisions are limited by it, so replay depends on it.
   */
  public static final int PER_VALUE = 32;

  private Weight() {}

  /** The characters of its texts and keys, and {@link #PER_VALUE} for each value. */
  public static long of(JsonNode value) {
    long weight = (long) PER_VALUE + (value.isString() ? value.stringValue().length() : 0);
    if (value.isContainer()) {
      for (String name : value.propertyNames()) {
        weight += name.length();
      }
      for (JsonNode inner : value) {
        weight += of(inner);
      }
    }
    return weight;
  }

  /** About how much of the heap it takes. */
  public static long heapBytes(JsonNode value) {
    return Character.BYTES * of(value);
  }
}
