package dev.docket.admission.cluster;

import dev.docket.log.StoredAs;
import dev.docket.receipt.Receipt;
import tools.jackson.databind.node.ObjectNode;

/**
 * The stored result of an idempotency key. Keys belong to the cluster rather than the actor, and
 * never expire.
 */
@StoredAs("cluster.receipt")
public record ClusterReceipt(String method, String key, String fingerprint, ObjectNode result)
    implements Receipt {}
