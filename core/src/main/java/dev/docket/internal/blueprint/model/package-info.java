/**
 * The linked program: immutable declarations that refer to each other by name, and the values that
 * their fields hold. Nothing here reads a file or a database.
 */
@NullMarked
package dev.docket.internal.blueprint.model;

import org.jspecify.annotations.NullMarked;
