package dev.docket.internal.action.execution;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.record.ActionSeed;
import java.util.Map;

/**
 * What follows from a decision in its own unit of work: events between its changes and its journal.
 */
public interface DecisionListener {
  /** Returns how each effect that the decision planned stands, by id. */
  Map<String, String> onDecision(String recordId, ActionSeed seed, Decision decision);
}
