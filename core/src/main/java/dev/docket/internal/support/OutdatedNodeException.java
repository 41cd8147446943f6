package dev.docket.internal.support;

/** The cause of an outage that lasts until this node is upgraded. Callers are shown its message. */
public final class OutdatedNodeException extends RuntimeException {
  public OutdatedNodeException(String message) {
    super(message);
  }
}
