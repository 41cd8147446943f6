/**
 * The cluster protocol's rules for values: limits, the normal form of an input, the form of ids,
 * and the file that lists workers.
 */
@NullMarked
package dev.docket.internal.admission.protocol;

import org.jspecify.annotations.NullMarked;
