package dev.docket.deployment;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.identity.Actor;
import org.jspecify.annotations.Nullable;

/**
 * How far the deployment or dry run that this node is running has come. For an admin or an auditor.
 */
public record GetDeploymentProgress(Actor actor) implements Query<GetDeploymentProgress.Result> {
  /**
   * A deployment's present stage.
   *
   * @param stage {@code projecting}, {@code comparing}, {@code migrating}, {@code checking}, {@code
   *     recording} or {@code switching}; null if no deployment is running
   * @param done how much of the stage's {@code total} is done
   */
  public record Result(
      @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String stage, long done, long total) {
    public static final Result IDLE = new Result(null, 0, 0);
  }
}
