package dev.docket.graph;

import java.util.SortedMap;
import java.util.SortedSet;

/** What a verifier gives beyond its output: the labels of each signal, and a diagnostic. */
public record VerifierContract(
    SortedMap<String, SortedSet<String>> signals, PayloadType diagnostic) {}
