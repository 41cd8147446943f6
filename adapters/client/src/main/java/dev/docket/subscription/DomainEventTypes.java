package dev.docket.subscription;

import dev.docket.typed.EventName;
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

  /** Classes that are named as their events are, or that have an {@link EventName}. */
  public static DomainEventTypes of(Class<?>... types) {
    return new DomainEventTypes(
        Stream.of(types)
            .collect(
                Collectors.<Class<?>, String, Class<?>>toMap(
                    DomainEventTypes::name, type -> type)));
  }

  /** The classes inside a generated {@code Events}. */
  public static DomainEventTypes in(Class<?> events) {
    return of(events.getClasses());
  }

  private static String name(Class<?> type) {
    EventName name = type.getAnnotation(EventName.class);
    return name == null ? type.getSimpleName() : name.value();
  }
}
