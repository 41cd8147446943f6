package dev.docket.writer;

/**
 * A command for the writer, whose answer is an {@code R}. Whatever could be checked outside has
 * been.
 */
public interface WriterCommand<R> {
  /** Whose share of the queue it takes. Empty for work that spans tenants. */
  String tenant();
}
