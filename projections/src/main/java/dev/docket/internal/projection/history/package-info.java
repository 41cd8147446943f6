/**
 * A table for each entity: its columns and indexes, the keeper that writes it, and the state that
 * decisions read from it.
 */
@NullMarked
package dev.docket.internal.projection.history;

import org.jspecify.annotations.NullMarked;
