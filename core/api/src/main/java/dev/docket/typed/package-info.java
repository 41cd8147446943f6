/** What the classes that {@code docket generate java} writes implement and call. */
@NullMarked
package dev.docket.typed;

import org.jspecify.annotations.NullMarked;
