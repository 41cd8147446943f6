/**
 * Parses YAML and JSON files into one tree that records where each value was written. It knows
 * nothing of the language's keys.
 */
@NullMarked
package dev.docket.internal.blueprint.source;

import org.jspecify.annotations.NullMarked;
