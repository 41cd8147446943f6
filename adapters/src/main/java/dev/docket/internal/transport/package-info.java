/**
 * What every transport shares, whatever its protocol: rate limits, meters for limited resources,
 * and the error envelope.
 */
@NullMarked
package dev.docket.internal.transport;

import org.jspecify.annotations.NullMarked;
