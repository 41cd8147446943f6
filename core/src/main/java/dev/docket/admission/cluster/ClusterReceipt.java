package dev.docket.admission.cluster;

import dev.docket.log.StoredAs;
import dev.docket.receipt.Receipt;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a retry of a key gets. A key belongs to the cluster, whoever sends it, and never expires.
 */
@StoredAs("cluster.receipt")
public record ClusterReceipt(String method, String key, String fingerprint, ObjectNode result)
    implements Receipt {}
