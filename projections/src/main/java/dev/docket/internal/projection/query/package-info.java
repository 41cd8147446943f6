/**
 * Answers queries. {@code check} resolves one against its projection, {@code sql} runs it, and this
 * package picks the snapshot, assembles the answer and caches it.
 */
@NullMarked
package dev.docket.internal.projection.query;

import org.jspecify.annotations.NullMarked;
