package dev.docket.api;

/** A request that changes nothing. An application sends it through its {@code QueryGateway}. */
public interface Query<R> extends Request<R> {}
