/**
 * Reads YAML and JSON files into a tree that remembers where each value was written. It knows
 * nothing of the language's keys.
 */
@NullMarked
package dev.docket.internal.blueprint.source;

import org.jspecify.annotations.NullMarked;
