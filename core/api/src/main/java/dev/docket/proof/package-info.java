/** A signed checkpoint of the log, and the result of verifying a log. */
@NullMarked
package dev.docket.proof;

import org.jspecify.annotations.NullMarked;
