package dev.docket.deployment;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.internal.json.ExactJson;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The program of a generation or, if that is null, the one in force. */
public record GetDeployment(Actor actor, @Nullable Long generation)
    implements Query<GetDeployment.Result> {
  public GetDeployment(Actor actor) {
    this(actor, null);
  }

  /** All three are null before the first deployment. */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Result(
      @ExactJson @Nullable JsonNode blueprint,
      @Nullable String revision,
      @Nullable Long generation) {}
}
