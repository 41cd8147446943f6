package dev.docket.graph;

/** JSON that breaks the schema of a graph, a worker descriptor, bounds or a diagnostic. */
public final class MalformedGraphException extends IllegalArgumentException {
  MalformedGraphException(String reason) {
    super(reason);
  }

  /** One line that names the place and what is wrong there. */
  public String reason() {
    return String.valueOf(getMessage());
  }
}
