/** Where a log is kept: H2 in a folder or in memory, or PostgreSQL. */
@NullMarked
package dev.docket.jdbc;

import org.jspecify.annotations.NullMarked;
