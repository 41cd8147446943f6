package dev.docket.deployment;

import dev.docket.blueprint.Entity;
import dev.docket.state.Row;
import java.util.function.Predicate;

/**
 * A way in which a new program could lose or invalidate what the old one stored.
 *
 * @param entity as the old program has it
 * @param hits whether a live row of the old program would suffer
 */
public record Hazard(Entity entity, String token, String message, Predicate<Row> hits) {}
