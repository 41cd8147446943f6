package dev.docket.source;

/** A place in a file. Lines and columns count from 1. */
public record Position(String file, int line, int column) {
  public static Position startOf(String file) {
    return new Position(file, 1, 1);
  }

  @Override
  public String toString() {
    return file + ":" + line + ":" + column;
  }
}
