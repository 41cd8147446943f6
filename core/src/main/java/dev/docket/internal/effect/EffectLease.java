package dev.docket.internal.effect;

import dev.docket.internal.blueprint.template.Template;
import dev.docket.port.ResultFilter;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The right to make one delivery attempt, until a time.
 *
 * @param completed the adapter's names for the parts that earlier attempts have done
 * @param resultFilter selects the parts of a result that {@code onSuccess} reads
 * @param template as the program that planned the effect has it
 */
public record EffectLease(
    int attempt,
    Instant until,
    List<String> completed,
    ResultFilter resultFilter,
    @Nullable Template template) {}
