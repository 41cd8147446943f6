/** JSON as Docket reads, writes and hashes it: exact numbers, one mapper, one canonical form. */
@NullMarked
package dev.docket.internal.json;

import org.jspecify.annotations.NullMarked;
