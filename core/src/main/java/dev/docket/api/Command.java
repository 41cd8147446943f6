package dev.docket.api;

/**
 * A request that may append to the log. An application sends it through its {@code CommandGateway}.
 */
public interface Command<R> extends Request<R> {}
