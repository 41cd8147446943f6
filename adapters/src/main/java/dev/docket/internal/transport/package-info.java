/** Puts a Docket together, with no framework: the log, the writer, and each feature's handlers. */
@NullMarked
package dev.docket.internal.transport;

import org.jspecify.annotations.NullMarked;
