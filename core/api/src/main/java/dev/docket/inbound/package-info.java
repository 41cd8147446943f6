/** Signed messages from outside, and the request that applies one. */
@NullMarked
package dev.docket.inbound;

import org.jspecify.annotations.NullMarked;
