/**
 * The symbol table: every name that a program declares, with its type, before any expression is
 * compiled.
 */
@NullMarked
package dev.docket.internal.blueprint.symbol;

import org.jspecify.annotations.NullMarked;
