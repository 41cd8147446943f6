/**
 * Finds a subject's personal values in the log, and makes the copies of events that lack them. It
 * only reads.
 */
@NullMarked
package dev.docket.internal.projection.personal;

import org.jspecify.annotations.NullMarked;
