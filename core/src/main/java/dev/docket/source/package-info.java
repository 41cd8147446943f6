/** Public API: the text of a program, and positions in it. */
@NullMarked
package dev.docket.source;

import org.jspecify.annotations.NullMarked;
