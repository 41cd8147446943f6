/**
 * The one decision function, {@code Decider}, and its stages, each in a class of its own. Nothing
 * here has a clock, randomness or I/O, other than reads of the state that it is given.
 */
@NullMarked
package dev.docket.internal.action.decision.pipeline;

import org.jspecify.annotations.NullMarked;
