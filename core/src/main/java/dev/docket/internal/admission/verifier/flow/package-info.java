/**
 * The graph verifier: pure passes that prove a graph well typed, exhaustive and bounded, or list
 * its faults. {@link dev.docket.graph.verify.ProfileVerifier} is the only way in.
 */
@NullMarked
package dev.docket.internal.admission.verifier.flow;

import org.jspecify.annotations.NullMarked;
