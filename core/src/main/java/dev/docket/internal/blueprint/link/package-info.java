/**
 * Turns a program's source into an {@link dev.docket.blueprint.EffectiveBlueprint}, or into every
 * fault that it has. {@link dev.docket.link.Linker} is the way in.
 */
@NullMarked
package dev.docket.internal.blueprint.link;

import org.jspecify.annotations.NullMarked;
