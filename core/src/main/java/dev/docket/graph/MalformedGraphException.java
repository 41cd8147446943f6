package dev.docket.graph;

/** JSON that breaks the schema of a graph or of one of its companions, such as a descriptor. */
public final class MalformedGraphException extends IllegalArgumentException {
  MalformedGraphException(String reason) {
    super(reason);
  }

  /** One line that names the place and the fault. */
  public String reason() {
    return String.valueOf(getMessage());
  }
}
