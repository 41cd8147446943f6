package dev.docket.internal.deployment;

import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Row;
import java.util.function.Predicate;

/**
 * A way in which a new program could lose or invalidate stored data. The data check tests it
 * against every instance.
 *
 * @param entity as the old program has it
 * @param affects whether a live row of the old program would be affected
 */
public record DataLossRisk(Entity entity, String token, String message, Predicate<Row> affects) {}
