package dev.docket.effect;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.docket.action.RecordExplanation;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An effect as an operator sees it: never its payload or its result, which hold stored values.
 *
 * @param attempts how many have begun
 * @param dueAt when its next attempt or its return is due
 * @param error why its last attempt failed
 */
public record EffectSummary(
    String effectId,
    String name,
    String action,
    String id,
    String recordId,
    String adapter,
    @Nullable String target,
    EffectStatus status,
    int attempts,
    @Nullable Instant dueAt,
    RecordExplanation.@Nullable Cause error,
    @JsonProperty("return") RecordExplanation.@Nullable Return returned) {}
