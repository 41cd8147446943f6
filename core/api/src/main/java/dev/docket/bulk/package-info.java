/**
 * Requests that send one action to many instances, by a caller's filter or by a schedule, and their
 * answers.
 */
@NullMarked
package dev.docket.bulk;

import org.jspecify.annotations.NullMarked;
