package dev.docket.internal.projection.instance;

/** Names an instance among all tenants. */
public record RowKey(String tenant, String entity, String id) {}
