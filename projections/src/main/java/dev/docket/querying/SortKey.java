package dev.docket.querying;

/**
 * One key of an answer's order.
 *
 * @param breaksTies text is compared as it is written, where otherwise its case is folded
 */
record SortKey(Output output, boolean descending, boolean breaksTies) {}
