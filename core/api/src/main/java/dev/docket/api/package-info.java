/**
 * The one facade. Every transport turns its input into a typed command or query and submits it
 * here.
 */
@NullMarked
package dev.docket.api;

import org.jspecify.annotations.NullMarked;
