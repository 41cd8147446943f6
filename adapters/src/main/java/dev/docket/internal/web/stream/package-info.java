/**
 * Long-lived connections: JSON-RPC over a WebSocket, and server-sent events. Both write
 * asynchronously, so a slow client holds no thread.
 */
@NullMarked
package dev.docket.internal.web.stream;

import org.jspecify.annotations.NullMarked;
