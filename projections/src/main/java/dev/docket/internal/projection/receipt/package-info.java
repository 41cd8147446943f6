/** The index from each idempotency key to its receipt in the log. */
@NullMarked
package dev.docket.internal.projection.receipt;

import org.jspecify.annotations.NullMarked;
