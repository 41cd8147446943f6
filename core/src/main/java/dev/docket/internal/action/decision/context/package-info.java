/**
 * The one function that decides a request. It has no clock, no randomness and no I/O but reads
 * through the state that it is handed.
 */
@NullMarked
package dev.docket.internal.action.decision.context;

import org.jspecify.annotations.NullMarked;
