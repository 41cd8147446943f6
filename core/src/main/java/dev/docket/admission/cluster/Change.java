package dev.docket.admission.cluster;

/** A seed and its journal event, which lie side by side in a cluster's stream. */
public record Change(ClusterSeed seed, ClusterJournal journal) {}
