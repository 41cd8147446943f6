package dev.docket.blueprint;

/** The name of a field, together with the full name of its entity. */
public record FieldName(String entity, String field) {}
