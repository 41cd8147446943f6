/**
 * Requests that list, explain, retry and cancel effects, with their answers, and the domain events
 * and broadcasts that applications receive.
 */
@NullMarked
package dev.docket.effect;

import org.jspecify.annotations.NullMarked;
