package dev.docket.deployment;

import dev.docket.blueprint.Entity;
import dev.docket.state.Row;
import java.util.function.Predicate;

/**
 * A way in which a new program could lose or invalidate stored data. The data check tests it
 * against every instance.
 *
 * @param entity as the old program has it
 * @param hits whether a live row of the old program would be affected
 */
public record Hazard(Entity entity, String token, String message, Predicate<Row> hits) {}
