package dev.docket.api;

/**
 * A command by which an admin or an operator runs Docket itself. Whoever can reach a bus can name
 * any actor, so these are on an application's bus only if it sets {@code docket.bus.admin}.
 */
public interface AdminCommand<R> extends Command<R> {}
