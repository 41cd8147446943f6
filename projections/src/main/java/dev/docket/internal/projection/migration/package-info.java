/** Puts a new program in force while Docket serves, once the data is known to survive it. */
@NullMarked
package dev.docket.internal.projection.migration;

import org.jspecify.annotations.NullMarked;
