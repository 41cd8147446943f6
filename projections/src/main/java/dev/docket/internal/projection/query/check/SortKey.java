package dev.docket.internal.projection.query.check;

/**
 * One key of an answer's order.
 *
 * @param breaksTies text is compared as it is written, where otherwise its case is folded
 */
public record SortKey(OutputColumn output, boolean descending, boolean breaksTies) {}
