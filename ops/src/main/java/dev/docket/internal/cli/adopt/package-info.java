/**
 * Writes a program from the schema of an existing database, and offers its tables to a load. The
 * database is read in one read-only transaction.
 */
@NullMarked
package dev.docket.internal.cli.adopt;

import org.jspecify.annotations.NullMarked;
