package dev.docket.record;

/** One decision in the log. Its instance events lie between the two positions. */
public record Attempt(
    ActionSeed seed, ActionJournal journal, long seedPosition, long journalPosition) {}
