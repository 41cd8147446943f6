/**
 * The graph verifier: pure passes that prove a graph well typed, exhaustive and bounded, or list
 * its errors. {@link dev.docket.internal.admission.verifier.ProfileVerifier} runs them in order.
 */
@NullMarked
package dev.docket.internal.admission.verifier;

import org.jspecify.annotations.NullMarked;
