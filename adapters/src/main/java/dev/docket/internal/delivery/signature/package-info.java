/** How webhooks are signed and verified, by each sender's own scheme. */
@NullMarked
package dev.docket.internal.delivery.signature;

import org.jspecify.annotations.NullMarked;
