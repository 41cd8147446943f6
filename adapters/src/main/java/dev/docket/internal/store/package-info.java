/**
 * The log on H2 or PostgreSQL: Axon's storage engine, the writer's transaction, and readers'
 * snapshots.
 */
@NullMarked
package dev.docket.internal.store;

import org.jspecify.annotations.NullMarked;
