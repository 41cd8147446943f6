package dev.docket.internal.effect;

import dev.docket.port.ResultFilter;
import java.time.Instant;
import java.util.List;

/**
 * The right to make one delivery attempt, until a time.
 *
 * @param completed the adapter's names for the parts that earlier attempts have done
 * @param resultFilter selects the parts of a result that {@code onSuccess} reads
 */
public record EffectLease(
    int attempt, Instant until, List<String> completed, ResultFilter resultFilter) {}
