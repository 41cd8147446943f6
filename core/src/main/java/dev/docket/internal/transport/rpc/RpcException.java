package dev.docket.internal.transport.rpc;

/** Ends a method with exactly this error. It is an expected outcome, so it has no stack trace. */
public final class RpcException extends RuntimeException {
  private final RpcError error;

  RpcException(RpcError error) {
    super(error.message(), null, false, false);
    this.error = error;
  }

  public RpcError error() {
    return error;
  }
}
