/**
 * What the stages share while a request is decided: the state of the request and of each command,
 * the scopes of their expressions, and the evaluation of checks.
 */
@NullMarked
package dev.docket.internal.action.decision.context;

import org.jspecify.annotations.NullMarked;
