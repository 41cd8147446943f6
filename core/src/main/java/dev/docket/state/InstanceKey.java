package dev.docket.state;

/** Names an instance within a tenant. */
public record InstanceKey(String entity, String id) {}
