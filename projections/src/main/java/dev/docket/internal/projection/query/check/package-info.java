/**
 * Answers queries: checks one against its projection, lowers it to SQL that gives the same rows on
 * either database, and caches the answer until the log touches what it read.
 */
@NullMarked
package dev.docket.internal.projection.query.check;

import org.jspecify.annotations.NullMarked;
