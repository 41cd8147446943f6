/**
 * The {@code Effect} aggregate, with its commands and events: an effect is planned with its action,
 * leased, attempted, perhaps cancelled, and returned. Delivery itself is in the {@code delivery}
 * room.
 */
@NullMarked
package dev.docket.internal.effect;

import org.jspecify.annotations.NullMarked;
