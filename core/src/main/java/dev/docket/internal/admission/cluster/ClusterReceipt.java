package dev.docket.internal.admission.cluster;

import dev.docket.internal.log.Receipt;
import dev.docket.internal.log.StoredAs;
import tools.jackson.databind.node.ObjectNode;

/**
 * The stored result of an idempotency key. Keys belong to the cluster rather than the actor, and
 * never expire.
 */
@StoredAs("cluster.receipt")
public record ClusterReceipt(String method, String key, String fingerprint, ObjectNode result)
    implements Receipt {}
