/**
 * A program, from its text to its linked form. {@link dev.docket.internal.blueprint.Linker} is the
 * way in.
 */
@NullMarked
package dev.docket.internal.blueprint;

import org.jspecify.annotations.NullMarked;
