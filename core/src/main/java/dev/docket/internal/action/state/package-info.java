/**
 * The port through which a decision reads instances, and the rules that decisions and read models
 * must apply alike: computed fields, unique values and case folding.
 */
@NullMarked
package dev.docket.internal.action.state;

import org.jspecify.annotations.NullMarked;
