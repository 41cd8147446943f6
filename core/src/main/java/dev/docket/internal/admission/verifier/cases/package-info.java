/**
 * Decides conditions over node outcomes by enumerating every combination of outcomes, as bit sets.
 * The flow pass uses it to check that choices are exhaustive and that loops and joins can end.
 */
@NullMarked
package dev.docket.internal.admission.verifier.cases;

import org.jspecify.annotations.NullMarked;
