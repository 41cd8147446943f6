/** The commands that start a server or the demo, and that sign tokens for it. */
@NullMarked
package dev.docket.internal.cli.serve;

import org.jspecify.annotations.NullMarked;
