/**
 * Executes requests and dry runs: checks a request, looks up its idempotency key, decides it, and
 * records the outcome through the {@code Action} aggregate.
 */
@NullMarked
package dev.docket.internal.action.execution;

import org.jspecify.annotations.NullMarked;
