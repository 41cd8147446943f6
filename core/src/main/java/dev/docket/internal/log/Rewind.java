package dev.docket.internal.log;

/**
 * A node found that the log no longer holds an event that it knew to be durable.
 *
 * @param knownPosition where the node knew the log to end
 * @param foundPosition where it ended instead. It may be later, if other events had been added
 */
public record Rewind(long knownPosition, long foundPosition) {}
