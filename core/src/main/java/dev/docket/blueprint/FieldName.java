package dev.docket.blueprint;

/** A field of some entity. */
public record FieldName(String entity, String field) {}
