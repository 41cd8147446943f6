/**
 * Follows the log for others: broadcasts for connected clients, and domain events for an
 * application's Axon processors.
 */
@NullMarked
package dev.docket.internal.delivery.subscription;

import org.jspecify.annotations.NullMarked;
