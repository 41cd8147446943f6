/** Sends commands to the node that holds a log's lease, and handles them there. */
@NullMarked
package dev.docket.internal.node.forwarding;

import org.jspecify.annotations.NullMarked;
