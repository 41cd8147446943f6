/**
 * Explanations and plans: a traced decision, put into words and cut to what one viewer may learn.
 * Nothing here decides or reads state.
 */
@NullMarked
package dev.docket.internal.action.explanation;

import org.jspecify.annotations.NullMarked;
