/** Instances as decisions see them, and the one place where computed fields follow a write. */
@NullMarked
package dev.docket.internal.action.state;

import org.jspecify.annotations.NullMarked;
