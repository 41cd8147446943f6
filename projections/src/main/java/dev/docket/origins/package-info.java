/** Reads from the log which load, if any, created an instance. */
@NullMarked
package dev.docket.origins;

import org.jspecify.annotations.NullMarked;
