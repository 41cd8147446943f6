/**
 * What every pass of the verifier uses: the index of nodes, subtyping, the report of errors and the
 * step budget.
 */
@NullMarked
package dev.docket.internal.admission.verifier.support;

import org.jspecify.annotations.NullMarked;
