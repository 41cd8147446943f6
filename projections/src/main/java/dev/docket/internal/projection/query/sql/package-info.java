/**
 * Lowers a checked query to SQL that gives the same rows on H2 and on PostgreSQL, and fetches its
 * pages. {@code SqlQuery} is the way in.
 */
@NullMarked
package dev.docket.internal.projection.query.sql;

import org.jspecify.annotations.NullMarked;
