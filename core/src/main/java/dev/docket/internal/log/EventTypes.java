package dev.docket.internal.log;

import java.util.List;

/**
 * The events and snapshots that one room stores. {@link LogFormat} finds each implementation as a
 * service, so that the log depends on none of the rooms that write to it.
 */
public interface EventTypes {
  /** Each is annotated with {@link StoredAs}. */
  List<Class<?>> types();

  /** One for each older revision of an event that a release has written. */
  default List<Upcaster> upcasters() {
    return List.of();
  }
}
