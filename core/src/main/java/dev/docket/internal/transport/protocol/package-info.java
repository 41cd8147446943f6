/**
 * The JSON-RPC methods for clusters and deployments. Each decodes its params into a typed request
 * and submits it.
 */
@NullMarked
package dev.docket.internal.transport.protocol;

import org.jspecify.annotations.NullMarked;
