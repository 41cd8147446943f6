package dev.docket.rpc;

/** Ends a method with exactly this error. It is no fault, so it has no stack. */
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
