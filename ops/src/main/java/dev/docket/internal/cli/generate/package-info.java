/** Writes Java types for a program's commands, domain events and rows. */
@NullMarked
package dev.docket.internal.cli.generate;

import org.jspecify.annotations.NullMarked;
