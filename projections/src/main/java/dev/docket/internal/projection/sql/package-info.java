/**
 * Tables derived from the log: how they are kept in its transaction, read in a snapshot, and filled
 * again.
 */
@NullMarked
package dev.docket.internal.projection.sql;

import org.jspecify.annotations.NullMarked;
