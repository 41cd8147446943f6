/**
 * The connection between two nodes: an HTTP upgrade, a handshake in which each proves its id, and
 * then encrypted messages.
 */
@NullMarked
package dev.docket.internal.node.channel;

import org.jspecify.annotations.NullMarked;
