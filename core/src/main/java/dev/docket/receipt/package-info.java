/**
 * What a retry gets. Receipts are events, found through their projection, so that no aggregate
 * grows with its history.
 */
@NullMarked
package dev.docket.receipt;

import org.jspecify.annotations.NullMarked;
