package dev.docket.internal.projection.engine;

/**
 * Thrown by an asynchronous read model's projector that cannot apply an erasure to its rows. The
 * model starts again from the redacted log.
 */
public final class RefillNeededException extends RuntimeException {
  public RefillNeededException() {
    super("An erasure has changed rows that can be computed only from the start of the log");
  }
}
