/**
 * JSON-RPC 2.0 as the Open Engine Cluster Protocol narrows it: no batches, and named params only.
 * Nothing here depends on a method or a web framework.
 */
@NullMarked
package dev.docket.internal.transport.rpc;

import org.jspecify.annotations.NullMarked;
