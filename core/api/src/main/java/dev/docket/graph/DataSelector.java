package dev.docket.graph;

/** A read of the state, or of the item that the enclosing map is working on. */
public record DataSelector(Source source, FieldPath path) {
  /** What the path starts from. */
  public enum Source {
    STATE,
    ITEM
  }
}
