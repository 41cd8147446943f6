/**
 * Checks of a log that need no database: its chain and other rules, signed checkpoints, and the
 * reading and writing of exports.
 */
@NullMarked
package dev.docket.internal.log.proof;

import org.jspecify.annotations.NullMarked;
