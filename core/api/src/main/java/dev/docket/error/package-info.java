/**
 * The error envelope and the built-in codes. Whatever is in a problem is safe to show to its
 * caller.
 */
@NullMarked
package dev.docket.error;

import org.jspecify.annotations.NullMarked;
