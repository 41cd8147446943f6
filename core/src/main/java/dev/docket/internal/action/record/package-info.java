/** Action records in the log: what went in, what was decided, and what a retry gets. */
@NullMarked
package dev.docket.internal.action.record;

import org.jspecify.annotations.NullMarked;
