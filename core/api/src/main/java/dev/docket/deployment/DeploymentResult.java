package dev.docket.deployment;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.link.LinkFault;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@link ApplyDeployment}.
 *
 * @param generation in force afterwards; for a dry run that is the current one, null if there is
 *     none
 * @param revision in force afterwards
 * @param diff from the program that was in force
 * @param warnings from linking the program
 * @param restated counted when the data was checked
 * @param migrated counted when the data was checked
 * @param rollbackTo the last generation that had this revision, if the deployment is a rollback
 */
public record DeploymentResult(
    @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Long generation,
    @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String revision,
    boolean deduped,
    @Nullable BlueprintDiff diff,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Restatement> restated,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<MigratedField> migrated,
    @Nullable Long rollbackTo,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<LinkFault> warnings) {
  public DeploymentResult {
    restated = Objects.requireNonNullElse(restated, List.of());
    migrated = Objects.requireNonNullElse(migrated, List.of());
    warnings = Objects.requireNonNullElse(warnings, List.of());
  }

  /** With nothing but the program in force. */
  public DeploymentResult(long generation, String revision, boolean deduped) {
    this(generation, revision, deduped, null, List.of(), List.of(), null, List.of());
  }
}
