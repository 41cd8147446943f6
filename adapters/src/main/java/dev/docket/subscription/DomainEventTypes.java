package dev.docket.subscription;

import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * An application's own classes for domain events, by the events' names. Each is read from the
 * event's payload, and any other event arrives as a {@link dev.docket.effect.DomainEvent}.
 */
public record DomainEventTypes(Map<String, Class<?>> byName) {
  public DomainEventTypes {
    byName = Map.copyOf(byName);
  }

  /** Classes that are named as their events are. */
  public static DomainEventTypes of(Class<?>... types) {
    return new DomainEventTypes(
        Stream.of(types)
            .collect(
                Collectors.<Class<?>, String, Class<?>>toMap(Class::getSimpleName, type -> type)));
  }
}
