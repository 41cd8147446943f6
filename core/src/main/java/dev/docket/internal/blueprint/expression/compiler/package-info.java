/**
 * Type-checks an expression that CEL's parser has read, and compiles it to a tree of evaluators.
 */
@NullMarked
package dev.docket.internal.blueprint.expression.compiler;

import org.jspecify.annotations.NullMarked;
