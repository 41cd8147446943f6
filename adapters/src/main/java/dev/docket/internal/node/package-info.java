/**
 * The nodes that share a log: their heartbeats, and the lease that makes one of them its writer.
 * Nothing here bears on safety, which rests on the log's head.
 */
@NullMarked
package dev.docket.internal.node;

import org.jspecify.annotations.NullMarked;
