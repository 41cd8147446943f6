/**
 * The expression language, which is CEL with exact decimals and dates: its types and values, and
 * what an evaluation needs.
 */
@NullMarked
package dev.docket.internal.blueprint.expression;

import org.jspecify.annotations.NullMarked;
