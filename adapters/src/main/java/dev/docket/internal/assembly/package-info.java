/**
 * Puts a Docket together, with no framework. {@code Engine} builds the log and the writer, each
 * {@code Feature} class registers one area's requests with the router, and {@code DocketAssembly}
 * holds them all.
 */
@NullMarked
package dev.docket.internal.assembly;

import org.jspecify.annotations.NullMarked;
