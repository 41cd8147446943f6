/** Admission as JSON-RPC: params become typed requests, and their answers become results. */
@NullMarked
package dev.docket.internal.transport.protocol;

import org.jspecify.annotations.NullMarked;
