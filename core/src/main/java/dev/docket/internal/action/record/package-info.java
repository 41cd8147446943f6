/**
 * The stored form of a record (its seeds, journals and receipt), and how it is read back and
 * replayed.
 */
@NullMarked
package dev.docket.internal.action.record;

import org.jspecify.annotations.NullMarked;
