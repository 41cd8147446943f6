package dev.docket.internal.projection.instance;

import dev.docket.internal.blueprint.model.Row;
import org.jspecify.annotations.Nullable;

/**
 * A row that waits to be written.
 *
 * @param stored what the table holds meanwhile, or null if the row is new
 */
record PendingRow(String tenant, @Nullable Row stored, Row row) {}
