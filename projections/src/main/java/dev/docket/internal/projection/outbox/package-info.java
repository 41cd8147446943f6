/**
 * The outbox: every effect as it stands, indexed for dispatchers, for {@code while} and for
 * operators.
 */
@NullMarked
package dev.docket.internal.projection.outbox;

import org.jspecify.annotations.NullMarked;
