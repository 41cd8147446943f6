package dev.docket.deployment;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * The answer to {@link ApplyDeployment}.
 *
 * @param generation in force afterwards; for a dry run that is the current one, null if there is
 *     none
 * @param revision in force afterwards
 * @param diff from the program that was in force
 */
public record DeploymentResult(
    @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Long generation,
    @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable String revision,
    boolean deduped,
    @Nullable BlueprintDiff diff) {}
