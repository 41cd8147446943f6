package dev.docket.deployment;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.link.LinkFault;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Links a program against the installed adapters. It reads no state.
 *
 * @param blueprint the program as a JSON object, or as YAML text
 */
public record PlanDeployment(Actor actor, JsonNode blueprint)
    implements Query<PlanDeployment.Result> {

  /** The revision is there only if the program links. */
  public record Result(boolean ok, List<LinkFault> diagnostics, @Nullable String revision) {}
}
