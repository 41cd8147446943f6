package dev.docket.effect;

import dev.docket.value.Values;

/**
 * A fact that a committed action emitted, as an application's event handlers receive it.
 *
 * @param position of its record's journal in the log, which its siblings share
 * @param action the full name of the action that emitted it, on the instance {@code id}
 */
public record DomainEvent(
    String tenant,
    String recordId,
    long position,
    String name,
    String action,
    String id,
    Values payload) {}
