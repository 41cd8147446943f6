/** The read model of jobs and schedules, and the selection of a job's instances. */
@NullMarked
package dev.docket.internal.projection.bulk;

import org.jspecify.annotations.NullMarked;
