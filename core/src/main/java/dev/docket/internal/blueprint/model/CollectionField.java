package dev.docket.internal.blueprint.model;

/** The instances of {@code of} whose ref field {@code by} names this one, oldest first. */
public record CollectionField(
    String name, String token, String facet, String of, String by, Presentation presentation) {}
