package dev.docket.replay;

import dev.docket.action.ActionCommand;
import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Policy;
import dev.docket.decision.Aliases;
import dev.docket.decision.Decision;
import dev.docket.decision.Submission;
import dev.docket.deployment.Program;
import dev.docket.effect.Renames;
import dev.docket.json.CanonicalJson;
import dev.docket.record.ActionSeed;
import dev.docket.record.Reads;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Translates a recorded seed into the names of a proposed program. */
final class Rewording {
  private final Program then;
  private final Program proposal;

  private Rewording(Program then, Program proposal) {
    this.then = then;
    this.proposal = proposal;
  }

  /**
   * Returns the seed with its request renamed, and with only those policy verdicts that still
   * apply.
   */
  static ActionSeed of(ActionSeed seed, Program then, Program proposal) {
    var rewording = new Rewording(then, proposal);
    Submission request = seed.request();
    List<Submission.Order> orders = request.commands().stream().map(rewording::renamed).toList();
    List<Reads.Verdict> verdicts =
        seed.reads().policies().stream().filter(rewording::stillApplies).toList();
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
        new Reads(List.of(), List.of(), List.of(), Map.of(), verdicts, seed.reads().obstacles()));
  }

  private Submission.Order renamed(Submission.Order order) {
    String action = Aliases.normalise(order.action());
    if (!then.blueprint().actions().containsKey(action)) {
      return order;
    }
    ActionCommand command =
        Renames.follow(new Decision.Sent(action, order.id(), order.payload()), then, proposal);
    return new Submission.Order(
        command.action(), order.id(), order.ifVersion(), command.payload(), order.evidence());
  }

  /**
   * A verdict applies only while the policy's settings are the ones that the adapter was asked
   * with.
   */
  private boolean stillApplies(Reads.Verdict verdict) {
    return settings(then, verdict.binding()).containsAll(settings(proposal, verdict.binding()));
  }

  private static Set<String> settings(Program program, String binding) {
    Set<String> settings = new HashSet<>();
    for (ActionDeclaration action : program.blueprint().actions().values()) {
      for (Policy policy : action.policies()) {
        if (policy instanceof Policy.Bound bound && bound.binding().equals(binding)) {
          settings.add(CanonicalJson.text(bound.with()));
        }
      }
    }
    return settings;
  }
}
