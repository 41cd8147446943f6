/**
 * Turns a request into a {@code CheckedQuery}, or refuses it. Roles, exposed fields, the types of
 * values and cursors are all checked here, and nothing here runs SQL.
 */
@NullMarked
package dev.docket.internal.projection.query.check;

import org.jspecify.annotations.NullMarked;
