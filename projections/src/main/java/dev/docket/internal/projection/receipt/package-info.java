/** The read model that finds the receipt of an idempotency key. */
@NullMarked
package dev.docket.internal.projection.receipt;

import org.jspecify.annotations.NullMarked;
