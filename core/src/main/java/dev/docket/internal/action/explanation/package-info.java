/**
 * Builds explanations and plans from a traced decision. A taint analysis finds what depends on
 * values that the viewer cannot read, and a disclosure filter leaves that out.
 */
@NullMarked
package dev.docket.internal.action.explanation;

import org.jspecify.annotations.NullMarked;
