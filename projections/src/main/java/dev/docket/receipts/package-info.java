/** The index from each idempotency key to its receipt in the log. */
@NullMarked
package dev.docket.receipts;

import org.jspecify.annotations.NullMarked;
