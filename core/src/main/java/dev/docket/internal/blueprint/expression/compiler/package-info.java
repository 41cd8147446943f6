/** CEL with exact decimals and dates: compiled when a program links, evaluated within a budget. */
@NullMarked
package dev.docket.internal.blueprint.expression.compiler;

import org.jspecify.annotations.NullMarked;
