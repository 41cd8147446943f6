/**
 * An effect's life in the log: planned with its action, leased, attempted, perhaps cancelled, and
 * returned. Nothing here does I/O.
 */
@NullMarked
package dev.docket.internal.effect;

import org.jspecify.annotations.NullMarked;
