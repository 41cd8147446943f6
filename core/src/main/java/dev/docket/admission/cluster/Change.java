package dev.docket.admission.cluster;

/** A seed and its journal event, which are adjacent in a cluster's stream. */
public record Change(ClusterSeed seed, ClusterJournal journal) {}
