package dev.docket.deployment;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.link.LinkFault;
import dev.docket.value.AnyValue;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Links a program against the installed adapters. It reads no state.
 *
 * @param blueprint the program as a JSON object, or as YAML text
 */
public record PlanDeployment(Actor actor, AnyValue blueprint)
    implements Query<PlanDeployment.Result> {

  /** The revision is there only if the program links. */
  public record Result(
      boolean ok,
      List<LinkFault> diagnostics,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<LinkFault> warnings,
      @Nullable String revision) {
    public Result {
      warnings = Objects.requireNonNullElse(warnings, List.of());
    }
  }
}
