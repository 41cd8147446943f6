package dev.docket.internal.action.explanation;

import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.pipeline.Decider;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import java.util.List;
import java.util.Optional;

/** A decision, with its inputs and the trace of its checks. */
public record TracedDecision(
    EffectiveBlueprint program,
    Submission submission,
    Actor actor,
    Decision decision,
    Trace trace) {

  public static TracedDecision decide(
      EffectiveBlueprint program, Submission submission, DecisionInputs inputs, State state) {
    var trace = new Trace();
    Decision decision = Decider.decide(program, submission, inputs, state, trace);
    return new TracedDecision(program, submission, inputs.actor(), decision, trace);
  }

  public TaintAnalysis analyse(ReadAccess access) {
    return TaintAnalysis.of(program, submission, trace, access);
  }

  /** Counts the request's committed commands, including those committed before it was resumed. */
  int committedCommands() {
    return submission.first() + decision.results().size();
  }

  /** The writes of committed units. */
  List<Trace.Write> committedWrites() {
    return trace.writes().subList(0, decision.changes().size());
  }

  /** Returns the command of the request that a traced command is, or follows from. */
  Submission.Command sent(Trace.Command command) {
    return submission.commands().get(command.index());
  }

  /** Returns the command's action, or empty if the program has none of that name. */
  Optional<ActionDeclaration> action(Trace.Command command) {
    return Optional.ofNullable(program.actions().get(command.action()));
  }
}
