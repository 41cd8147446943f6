package dev.docket.internal.log.writer;

import java.util.concurrent.CompletableFuture;

/**
 * What an interceptor answers in place of a command that cannot run yet. The {@link WriterGateway}
 * sends the command again when {@code until} completes.
 */
public record Postponed(CompletableFuture<?> until) {}
