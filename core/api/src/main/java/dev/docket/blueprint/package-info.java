/** Public API: the parts of a linked program that the manifest shows as they are. */
@NullMarked
package dev.docket.blueprint;

import org.jspecify.annotations.NullMarked;
