package dev.docket.writer;

/**
 * A command for the writer, whose answer is an {@code R}. Whatever could be checked outside has
 * been.
 */
public interface WriterCommand<R> {
  /** Whose share of the queue it takes. Empty for work that spans tenants. */
  String tenant();

  /** About how much memory it holds while it waits, if that can be much. */
  default long heapBytes() {
    return 0;
  }
}
