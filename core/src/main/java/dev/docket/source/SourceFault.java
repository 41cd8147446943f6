package dev.docket.source;

/**
 * Something wrong with a file itself.
 *
 * @param fatal whether part of the content is missing from the tree because of it
 */
public record SourceFault(Position position, String message, boolean fatal) {}
