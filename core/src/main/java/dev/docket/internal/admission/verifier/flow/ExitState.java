package dev.docket.internal.admission.verifier.flow;

import dev.docket.internal.admission.verifier.cases.Condition;
import java.util.List;

/**
 * The result of analysing a node: what is known after it has run.
 *
 * @param completion when control passes beyond the node; {@code NEVER} unless it falls through
 * @param writes those that certainly took effect, in order
 */
record ExitState(
    FlowFacts facts, Condition completion, List<StateWrite> writes, PossibleWrites possible) {
  static ExitState withoutWrites(FlowFacts facts, Condition completion) {
    return new ExitState(facts, completion, List.of(), new PossibleWrites());
  }

  boolean fallsThrough() {
    return !completion.isNever();
  }
}
