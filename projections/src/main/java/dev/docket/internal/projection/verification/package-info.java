/**
 * Compares what is derived from the log, the read models and aggregates' snapshots, with the log.
 */
@NullMarked
package dev.docket.internal.projection.verification;

import org.jspecify.annotations.NullMarked;
