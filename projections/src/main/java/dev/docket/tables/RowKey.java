package dev.docket.tables;

/** Names an instance among all tenants. */
record RowKey(String tenant, String entity, String id) {}
