/** Plain JDBC for the hot paths: bulk writes, and writes that share one round trip. */
@NullMarked
package dev.docket.internal.projection.sql;

import org.jspecify.annotations.NullMarked;
