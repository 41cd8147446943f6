package dev.docket.deployment;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.internal.json.ExactJson;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The program in force. */
public record GetDeployment(Actor actor) implements Query<GetDeployment.Result> {

  /** All three are null before the first deployment. */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Result(
      @ExactJson @Nullable JsonNode blueprint,
      @Nullable String revision,
      @Nullable Long generation) {}
}
