package dev.docket.internal.json;

import tools.jackson.databind.JsonNode;

/** Estimates the size of a JSON value without serializing it. */
public final class JsonWeight {
  /**
   * What every value counts for, in addition to its text. Decision limits are measured with it, so
   * changing it would change replays.
   */
  public static final int PER_VALUE = 32;

  private JsonWeight() {}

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

  /** An estimate of the heap that the value occupies. */
  public static long heapBytes(JsonNode value) {
    return Character.BYTES * of(value);
  }
}
