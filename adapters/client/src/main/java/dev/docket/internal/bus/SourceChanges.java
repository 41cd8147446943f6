package dev.docket.internal.bus;

import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Tells when a source of Docket's events has more.
 *
 * @param onChange adds a listener, and returns the action that removes it
 * @param state differs from its earlier value once a stream can give an event committed since then
 */
public record SourceChanges(UnaryOperator<Runnable> onChange, Supplier<?> state) {}
