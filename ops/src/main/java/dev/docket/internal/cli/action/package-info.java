/**
 * The {@code docket} command. A subcommand is a {@code Callable<Integer>} that {@link
 * dev.docket.cli.Main} lists, with the mixins it needs: {@code Terminal}, {@code StoreOptions},
 * {@code ServerOptions}. It exits with 0 when all is well, 1 on a finding or refusal, and 2 on a
 * wrong call.
 */
@NullMarked
package dev.docket.internal.cli.action;

import org.jspecify.annotations.NullMarked;
