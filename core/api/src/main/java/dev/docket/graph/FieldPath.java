package dev.docket.graph;

import java.util.List;

/**
 * A path through nested records. Paths sort segment by segment, so a path's descendants follow it
 * directly.
 */
public record FieldPath(List<String> segments) implements Comparable<FieldPath> {
  private static final int MAX_SEGMENTS = 64;

  public FieldPath {
    segments = List.copyOf(segments);
  }

  static FieldPath decode(JsonCursor json) {
    return new FieldPath(json.list(1, MAX_SEGMENTS, JsonCursor::name));
  }

  public int length() {
    return segments.size();
  }

  public FieldPath prefix(int length) {
    return length == length() ? this : new FieldPath(segments.subList(0, length));
  }

  /** Whether this is {@code other} or lies below it. */
  public boolean startsWith(FieldPath other) {
    return other.length() <= length() && segments.subList(0, other.length()).equals(other.segments);
  }

  @Override
  public int compareTo(FieldPath other) {
    for (int i = 0; i < Math.min(length(), other.length()); i++) {
      int order = segments.get(i).compareTo(other.segments.get(i));
      if (order != 0) {
        return order;
      }
    }
    return Integer.compare(length(), other.length());
  }

  @Override
  public String toString() {
    return String.join(".", segments);
  }
}
