package dev.docket.internal.projection.replay;

import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.record.ActionSeed;
import dev.docket.internal.action.record.RecordedReads;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Policy;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.json.CanonicalJson;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Translates a recorded seed into the names of a proposed program. */
record SeedTranslator(Program original, Program proposal) {
  /**
   * Returns the seed with its request renamed, and with only those policy verdicts that still
   * apply.
   */
  ActionSeed translate(ActionSeed seed) {
    Submission request = seed.request();
    List<Submission.Command> commands =
        request.commands().stream()
            .map(command -> command.translate(new Renames(original, proposal)))
            .toList();
    List<RecordedReads.PolicyVerdict> verdicts =
        seed.reads().policies().stream().filter(this::stillApplies).toList();
    return seed.with(
        request.withCommands(commands),
        seed.actor(),
        seed.ids(),
        new RecordedReads(
            List.of(),
            List.of(),
            List.of(),
            Map.of(),
            verdicts,
            seed.reads().functions(),
            seed.reads().uploads(),
            seed.reads().obstacles()));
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
        if (policy instanceof Policy.External external && external.binding().equals(binding)) {
          settings.add(CanonicalJson.text(external.with()));
        }
      }
    }
    return settings;
  }
}
