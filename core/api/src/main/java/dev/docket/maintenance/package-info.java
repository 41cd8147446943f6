/**
 * An administrator's requests that span the whole log, and the jobs that carry out the long ones.
 */
@NullMarked
package dev.docket.maintenance;

import org.jspecify.annotations.NullMarked;
