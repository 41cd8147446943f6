package dev.docket.action;

/**
 * Marks a record whose request was never executed. It was only asked about, and was refused on
 * stored values that its caller cannot read.
 *
 * @param kind {@code plan}, {@code preflight} or {@code capabilities}
 * @param refusals how many such refusals this check had given this actor within the hour, on one
 *     node, with this one
 */
public record DryRun(String kind, long refusals) {}
