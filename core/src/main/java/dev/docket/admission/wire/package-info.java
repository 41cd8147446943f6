/** Admission as JSON-RPC: params become typed requests, and their answers become results. */
@NullMarked
package dev.docket.admission.wire;

import org.jspecify.annotations.NullMarked;
