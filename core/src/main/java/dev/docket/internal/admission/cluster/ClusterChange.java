package dev.docket.internal.admission.cluster;

/** A seed and its journal event, which are adjacent in a cluster's stream. */
public record ClusterChange(ClusterSeed seed, ClusterJournal journal) {}
