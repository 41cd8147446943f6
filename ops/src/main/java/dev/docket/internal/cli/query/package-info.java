/** The command that reads a projection as a table, JSON or CSV. */
@NullMarked
package dev.docket.internal.cli.query;

import org.jspecify.annotations.NullMarked;
