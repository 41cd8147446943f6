/**
 * What goes into a decision and what comes out: the submission, the other inputs, the limits, the
 * decision and its trace. The function itself is in {@code pipeline}.
 */
@NullMarked
package dev.docket.internal.action.decision;

import org.jspecify.annotations.NullMarked;
