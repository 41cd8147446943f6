/**
 * The verifier's flow pass. It walks a graph in execution order, and checks that every read is
 * defined and well typed and that every run reaches an end.
 */
@NullMarked
package dev.docket.internal.admission.verifier.flow;

import org.jspecify.annotations.NullMarked;
