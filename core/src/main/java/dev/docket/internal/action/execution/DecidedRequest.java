package dev.docket.internal.action.execution;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.deployment.Program;

/**
 * A request that has been decided, and whose events have not been applied yet.
 *
 * @param attempt its seed and journal in full
 * @param stored what the log is to hold: the same attempt, or an outline of a large refusal
 */
record DecidedRequest(
    PreparedRequest request, Program program, Decision decision, Attempt attempt, Attempt stored) {}
