/**
 * The one writer: an Axon command bus that handles commands in turn and commits them in batches,
 * with the repositories and the cache of the aggregates that handle them.
 */
@NullMarked
package dev.docket.internal.log.writer;

import org.jspecify.annotations.NullMarked;
