package dev.docket.internal.blueprint.source;

import dev.docket.source.Position;

/**
 * An error in a file's syntax or size, found before linking.
 *
 * @param fatal whether part of the content is missing from the tree because of it
 */
public record SourceError(Position position, String message, boolean fatal) {}
