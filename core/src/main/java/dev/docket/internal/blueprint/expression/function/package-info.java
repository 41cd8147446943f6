/**
 * The functions and operators of the expression language. {@link
 * dev.docket.internal.blueprint.expression.function.FunctionLibrary} says how to add or change one.
 */
@NullMarked
package dev.docket.internal.blueprint.expression.function;

import org.jspecify.annotations.NullMarked;
