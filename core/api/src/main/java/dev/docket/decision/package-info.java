/**
 * The parts of a decision that applications see: the stage in which a check ran, and the question
 * that a bound policy is asked.
 */
@NullMarked
package dev.docket.decision;

import org.jspecify.annotations.NullMarked;
