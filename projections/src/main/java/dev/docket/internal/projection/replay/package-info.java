/** Decides the log again: by the programs that decided it, or by one that is proposed. */
@NullMarked
package dev.docket.internal.projection.replay;

import org.jspecify.annotations.NullMarked;
