package dev.docket.record;

import dev.docket.decision.Decision;
import java.util.Map;

/**
 * What follows from a decision in its own unit of work: events between its changes and its journal.
 */
public interface Sequel {
  /** Returns how each effect that the decision planned stands, by id. */
  Map<String, String> follow(String recordId, ActionSeed seed, Decision decision);
}
