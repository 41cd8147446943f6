/** Reads action records back from the log: for a retry, an explanation, or their evidence. */
@NullMarked
package dev.docket.internal.assembly;

import org.jspecify.annotations.NullMarked;
