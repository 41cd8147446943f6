package dev.docket.internal.delivery.subscription;

import dev.docket.error.StoreUnavailableException;
import dev.docket.internal.projection.engine.ReadStore;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The logs that an event source covers.
 *
 * @param answering gives a log's store by its name, unless that is known to be down
 */
public record FollowedLogs(List<String> names, Function<String, Optional<ReadStore>> answering) {
  public static FollowedLogs of(ReadStore only) {
    return new FollowedLogs(
        List.of("main"), name -> Optional.of(only).filter(store -> name.equals("main")));
  }

  boolean isSingle() {
    return names.size() == 1;
  }

  ReadStore store(String name) {
    return answering
        .apply(name)
        .orElseThrow(
            () -> new StoreUnavailableException("The log " + name + " is unavailable", null));
  }
}
