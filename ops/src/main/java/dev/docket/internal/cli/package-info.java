/**
 * The entry point of the {@code docket} command. {@link dev.docket.internal.cli.Main} lists the
 * subcommands, which are picocli commands in the packages below. Each takes the mixins that it
 * needs: {@code Terminal}, {@code StoreOptions} or {@code ServerOptions}. It exits with 0 when all
 * is well, 1 on a finding or refusal, and 2 on a wrong call.
 */
@NullMarked
package dev.docket.internal.cli;

import org.jspecify.annotations.NullMarked;
