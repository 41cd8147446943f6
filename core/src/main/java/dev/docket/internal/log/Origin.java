package dev.docket.internal.log;

/**
 * Where a copy's event was first appended, in the log that its tenant was on then.
 *
 * @param left how many events of its unit of work followed there
 * @param generation of the program that was in force
 */
public record Origin(long position, long timeMicros, int left, long generation) {}
