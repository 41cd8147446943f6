package dev.docket.internal.bus;

import java.util.function.Supplier;

/**
 * Tells when a source of Docket's events has more.
 *
 * @param refresh makes open streams give every event that was committed before the call
 * @param state differs from its earlier value once a stream can give an event committed since then
 */
public record SourceChanges(Runnable refresh, Supplier<?> state) {}
