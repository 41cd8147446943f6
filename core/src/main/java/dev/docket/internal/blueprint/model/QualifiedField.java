package dev.docket.internal.blueprint.model;

/** The name of a field, together with the full name of its entity. */
public record QualifiedField(String entity, String field) {}
