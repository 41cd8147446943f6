package dev.docket.internal.blueprint.model;

/** Names an instance within a tenant. */
public record InstanceKey(String entity, String id) {}
