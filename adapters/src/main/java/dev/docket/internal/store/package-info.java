/**
 * The log on H2 or PostgreSQL: its connections and tables, the writer's transaction, readers'
 * snapshots, and the verification and import of a database.
 */
@NullMarked
package dev.docket.internal.store;

import org.jspecify.annotations.NullMarked;
