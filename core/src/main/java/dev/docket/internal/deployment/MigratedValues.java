package dev.docket.internal.deployment;

import dev.docket.internal.log.StoredAs;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/**
 * Values that a deployment gives to existing instances of one tenant. They precede the deployment
 * in the log, and count only for fields whose layout names the migration, so those of one that
 * never went live mean nothing. They make no new version.
 *
 * @param values by instance id, then by field id. A later event replaces an earlier one's
 */
@StoredAs("migration.values")
public record MigratedValues(String migration, int entity, Map<String, ObjectNode> values) {}
