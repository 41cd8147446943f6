/**
 * Jobs that send one action to many instances, and the firings of schedules: their events, their
 * aggregates, and the writer's part in running them.
 */
@NullMarked
package dev.docket.internal.bulk;

import org.jspecify.annotations.NullMarked;
