/**
 * Answers questions about the past from the log: a record's explanation and evidence, an instance's
 * history and origin, and searches, which use the record index.
 */
@NullMarked
package dev.docket.internal.projection.audit;

import org.jspecify.annotations.NullMarked;
