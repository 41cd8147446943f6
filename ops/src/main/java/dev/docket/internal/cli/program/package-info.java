/** The commands that write, check, test, deploy and replay a program. */
@NullMarked
package dev.docket.internal.cli.program;

import org.jspecify.annotations.NullMarked;
