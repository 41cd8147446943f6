/**
 * The asynchronous read model of instances as they were at every position, which serves queries
 * with {@code asOf}.
 */
@NullMarked
package dev.docket.internal.projection.history;

import org.jspecify.annotations.NullMarked;
