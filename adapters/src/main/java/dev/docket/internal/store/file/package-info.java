/**
 * Uploads: storing a file before a request names it, reading it back, and deleting the content that
 * nothing cites.
 */
@NullMarked
package dev.docket.internal.store.file;

import org.jspecify.annotations.NullMarked;
