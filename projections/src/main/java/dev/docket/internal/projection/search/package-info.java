/**
 * The inverted index that narrows a search: the terms of values, the segments and pages that hold
 * their postings, and the writer that merges those.
 */
@NullMarked
package dev.docket.internal.projection.search;

import org.jspecify.annotations.NullMarked;
