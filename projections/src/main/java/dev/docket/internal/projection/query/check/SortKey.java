package dev.docket.internal.projection.query.check;

/**
 * One key of an answer's order.
 *
 * @param breaksTies text is compared as it is written, where otherwise it is by its collation key
 */
public record SortKey(OutputColumn output, boolean descending, boolean breaksTies) {}
