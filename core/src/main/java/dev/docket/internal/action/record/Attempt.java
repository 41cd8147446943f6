package dev.docket.internal.action.record;

/** One decision as the log stores it. Its instance events lie between the two positions. */
public record Attempt(
    ActionSeed seed, ActionJournal journal, long seedPosition, long journalPosition) {}
