/**
 * How read models are maintained, whatever they hold: projected in the log's transaction or
 * asynchronously, read in a snapshot, and rebuilt as a new version while the old one serves.
 */
@NullMarked
package dev.docket.internal.projection.engine;

import org.jspecify.annotations.NullMarked;
