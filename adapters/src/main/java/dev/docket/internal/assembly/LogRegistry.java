package dev.docket.internal.assembly;

import dev.docket.runtime.DocketSettings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.List;

/** Gives meters the tag {@code log}, where a node has several logs. */
final class LogRegistry {

  private static final String TAG = "log";

  private LogRegistry() {}

  /** Drops the meters of an earlier attempt to open the log, which would read its closed parts. */
  static MeterRegistry of(String log, MeterRegistry registry, DocketSettings settings) {
    if (settings.logs().isEmpty()) {
      return registry;
    }
    registry.getMeters().stream()
        .filter(meter -> meter.getId().getName().startsWith("docket."))
        .filter(meter -> log.equals(meter.getId().getTag(TAG)))
        .forEach(registry::remove);
    var tagged = new CompositeMeterRegistry(registry.config().clock(), List.of(registry));
    tagged.config().commonTags(TAG, log);
    return tagged;
  }

  /** Prometheus wants the same tags on all meters of a name, and reads an empty one as absent. */
  static MeterRegistry ofNode(MeterRegistry registry, DocketSettings settings) {
    return of("", registry, settings);
  }
}
