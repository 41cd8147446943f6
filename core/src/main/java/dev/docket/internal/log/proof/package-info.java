/** What can be checked of a log with no database: its chain, a signed checkpoint, and an export. */
@NullMarked
package dev.docket.internal.log.proof;

import org.jspecify.annotations.NullMarked;
