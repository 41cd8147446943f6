package dev.docket.internal.deployment;

import dev.docket.deployment.PlanDeployment;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
import dev.docket.link.Installed;
import dev.docket.link.LinkFault;
import dev.docket.source.ProgramSource;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Links a submitted program against the adapters that this node has. It reads no state. */
public record ProgramVerifier(Installed installed, long maxEvidenceBytes) {

  public PlanDeployment.Result plan(PlanDeployment query) {
    query.actor().require(Roles.ADMIN);
    LinkResult linking = link(source(Json.tree(query.blueprint())));
    return linking instanceof LinkResult.Refused refused
        ? new PlanDeployment.Result(false, refused.faults(), List.of(), null)
        : new PlanDeployment.Result(
            true, List.of(), linking.warnings(), linking.orElseThrow().revision());
  }

  /** From a JSON object or YAML text. */
  public EffectiveBlueprint require(JsonNode blueprint) {
    return require(source(blueprint));
  }

  /** Throws {@code BLUEPRINT_INVALID} with every fault. */
  public EffectiveBlueprint require(ProgramSource source) {
    return linked(source).program();
  }

  /** As {@link #require(ProgramSource)}, with the warnings too. */
  public LinkResult.Linked linked(ProgramSource source) {
    LinkResult linking = link(source);
    if (linking instanceof LinkResult.Refused refused) {
      throw DeploymentRefusals.invalid(
          "The program does not link.\n" + refused.render(), refused.faults());
    }
    return (LinkResult.Linked) linking;
  }

  /** A {@code blueprint} parameter as a source. */
  public static ProgramSource source(JsonNode blueprint) {
    if (!blueprint.isString() && !blueprint.isObject()) {
      throw DeploymentRefusals.schemaViolation("blueprint must be a JSON object or YAML text.");
    }
    return blueprint.isString()
        ? ProgramSource.ofText("blueprint", blueprint.stringValue())
        : ProgramSource.ofJson(blueprint);
  }

  private LinkResult link(ProgramSource source) {
    LinkResult linking = new Linker(installed).link(source);
    if (!(linking instanceof LinkResult.Linked linked)) {
      return linking;
    }
    String message =
        "The evidence store takes at most " + maxEvidenceBytes + " bytes. Lower maxBytes.";
    List<LinkFault> faults =
        linked.program().actions().values().stream()
            .flatMap(action -> action.evidence().values().stream())
            .filter(evidence -> evidence.maxBytes() > maxEvidenceBytes)
            .map(evidence -> new LinkFault("blueprint", 1, 1, evidence.token(), message, null, ""))
            .toList();
    return faults.isEmpty() ? linking : new LinkResult.Refused(faults);
  }
}
