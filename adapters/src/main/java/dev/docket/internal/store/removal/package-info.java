/**
 * Takes a tenant out of a log, for good or after a move: its rows, its documents and files, and its
 * entries' payloads.
 */
@NullMarked
package dev.docket.internal.store.removal;

import org.jspecify.annotations.NullMarked;
