/**
 * How an entity is laid out in a table: its columns, their types and its indexes, and the shape
 * whose change calls for a rebuild. The current tables and the history tables share this layout.
 */
@NullMarked
package dev.docket.internal.projection.table;

import org.jspecify.annotations.NullMarked;
