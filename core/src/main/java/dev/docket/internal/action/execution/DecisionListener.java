package dev.docket.internal.action.execution;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.record.ActionSeed;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The effects' part in recording a decision. The interface exists because effects depend on
 * actions, and so cannot be named here. Both methods run on the writer's thread.
 */
public interface DecisionListener {
  /**
   * Applies the effect events that follow from a decision, between its instance events and its
   * journal. Returns the status of each effect that it planned, by id.
   *
   * @param sendingEffect the id of the effect that sent the request, if one did
   */
  Map<String, String> onDecision(
      String recordId, ActionSeed seed, Decision decision, @Nullable String sendingEffect);

  /** The status of an effect that an earlier decision planned. */
  String effectStatus(String tenant, String effectId);
}
