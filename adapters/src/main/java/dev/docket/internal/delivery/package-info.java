/**
 * Takes effects from the outbox to their adapters, and their outcomes back to the writer. It knows
 * no kind of effect.
 */
@NullMarked
package dev.docket.internal.delivery;

import org.jspecify.annotations.NullMarked;
