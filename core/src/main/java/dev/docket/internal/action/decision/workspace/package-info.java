/**
 * The instances as one request sees them: the state, with the request's own writes laid over it.
 */
@NullMarked
package dev.docket.internal.action.decision.workspace;

import org.jspecify.annotations.NullMarked;
