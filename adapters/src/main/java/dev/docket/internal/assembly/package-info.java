/**
 * Puts a Docket together, with no framework. {@code Engine} builds the log and the writer, each
 * {@code Feature} class registers one area's requests with the router, and {@code LogAssembly}
 * holds them all. {@code DocketAssembly} routes requests among a node's logs.
 */
@NullMarked
package dev.docket.internal.assembly;

import org.jspecify.annotations.NullMarked;
