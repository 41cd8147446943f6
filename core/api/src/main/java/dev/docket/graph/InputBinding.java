package dev.docket.graph;

/** Fills one path of a worker's input, or of a graph's result. */
public record InputBinding(FieldPath target, DataSelector value) {}
