/** The cluster protocol's form of ids, and the file that lists workers. */
@NullMarked
package dev.docket.internal.admission.protocol;

import org.jspecify.annotations.NullMarked;
