/** Runs jobs and fires schedules in the background, and answers callers' requests about them. */
@NullMarked
package dev.docket.internal.delivery.bulk;

import org.jspecify.annotations.NullMarked;
