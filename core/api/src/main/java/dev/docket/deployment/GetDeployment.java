package dev.docket.deployment;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.value.Values;
import org.jspecify.annotations.Nullable;

/** The program of a generation or, if that is null, the one in force. */
public record GetDeployment(Actor actor, @Nullable Long generation)
    implements Query<GetDeployment.Result> {
  public GetDeployment(Actor actor) {
    this(actor, null);
  }

  /** All three are null before the first deployment. */
  @JsonInclude(JsonInclude.Include.ALWAYS)
  public record Result(
      @Nullable Values blueprint, @Nullable String revision, @Nullable Long generation) {}
}
