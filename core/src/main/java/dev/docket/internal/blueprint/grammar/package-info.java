/**
 * The keys that each kind of declaration takes, access to a declaration that has been validated
 * against them, and the collection of errors. A new key starts in {@link
 * dev.docket.internal.blueprint.grammar.Grammar}.
 */
@NullMarked
package dev.docket.internal.blueprint.grammar;

import org.jspecify.annotations.NullMarked;
