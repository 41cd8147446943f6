/**
 * The append-only log as the other rooms see it: entries and their hash chain, the codec between
 * entries and events, the reader's port, and receipts.
 */
@NullMarked
package dev.docket.internal.log;

import org.jspecify.annotations.NullMarked;
