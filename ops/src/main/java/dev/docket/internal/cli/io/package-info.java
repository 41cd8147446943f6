/**
 * What every command shares: escaped output, progress bars, input files, failures and exit
 * statuses.
 */
@NullMarked
package dev.docket.internal.cli.io;

import org.jspecify.annotations.NullMarked;
