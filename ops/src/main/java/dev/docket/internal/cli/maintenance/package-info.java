/** The commands that verify, checkpoint, rebuild, export and import a log. */
@NullMarked
package dev.docket.internal.cli.maintenance;

import org.jspecify.annotations.NullMarked;
