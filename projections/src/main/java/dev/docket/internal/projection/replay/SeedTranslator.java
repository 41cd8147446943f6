package dev.docket.internal.projection.replay;

import dev.docket.action.ActionCommand;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Policy;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.effect.RenameTranslator;
import dev.docket.internal.json.CanonicalJson;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Translates a recorded seed into the names of a proposed program. */
final class SeedTranslator {
  private final Program original;
  private final Program proposal;

  private SeedTranslator(Program original, Program proposal) {
    this.original = original;
    this.proposal = proposal;
  }

  /**
   * Returns the seed with its request renamed, and with only those policy verdicts that still
   * apply.
   */
  static ActionSeed of(ActionSeed seed, Program original, Program proposal) {
    var translator = new SeedTranslator(original, proposal);
    Submission request = seed.request();
    List<Submission.Command> orders = request.commands().stream().map(translator::renamed).toList();
    List<RecordedReads.PolicyVerdict> verdicts =
        seed.reads().policies().stream().filter(translator::stillApplies).toList();
    return new ActionSeed(
        new Submission(orders, request.atomicity(), request.first(), request.maxWrites()),
        seed.actor(),
        seed.at(),
        seed.generation(),
        seed.revision(),
        seed.language(),
        seed.source(),
        seed.correlationId(),
        seed.causationId(),
        seed.ids(),
        new RecordedReads(
            List.of(), List.of(), List.of(), Map.of(), verdicts, seed.reads().obstacles()));
  }

  private Submission.Command renamed(Submission.Command order) {
    String action = ActionAliases.normalise(order.action());
    if (!original.blueprint().actions().containsKey(action)) {
      return order;
    }
    ActionCommand command =
        RenameTranslator.translate(
            new Decision.EvaluatedCall(action, order.id(), order.payload()), original, proposal);
    return new Submission.Command(
        command.action(), order.id(), order.ifVersion(), command.payload(), order.evidence());
  }

  /**
   * A verdict applies only while the policy's settings are the ones that the adapter was asked
   * with.
   */
  private boolean stillApplies(RecordedReads.PolicyVerdict verdict) {
    return settings(original, verdict.binding()).containsAll(settings(proposal, verdict.binding()));
  }

  private static Set<String> settings(Program program, String binding) {
    Set<String> settings = new HashSet<>();
    for (ActionDeclaration action : program.blueprint().actions().values()) {
      for (Policy policy : action.policies()) {
        if (policy instanceof Policy.External bound && bound.binding().equals(binding)) {
          settings.add(CanonicalJson.text(bound.with()));
        }
      }
    }
    return settings;
  }
}
