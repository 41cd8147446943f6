package dev.docket.spring;

import dev.docket.delivery.Targets;
import dev.docket.error.StartupException;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.admission.protocol.WorkerFile;
import dev.docket.internal.assembly.LogLocations;
import dev.docket.internal.assembly.Plugins;
import dev.docket.runtime.CheckpointKey;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.NodeSettings;
import dev.docket.runtime.RateLimits;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.util.ClassUtils;
import org.springframework.util.unit.DataSize;

/** Builds a Docket's settings from an application's {@code docket.*} properties and beans. */
final class SpringSettings {
  private SpringSettings() {}

  static DocketSettings read(DocketProperties properties, BeanFactory beans, Binder binder) {
    var logs = binder.bind("docket.logs", Bindable.mapOf(String.class, String.class));
    DocketSettings settings =
        DocketSettings.of(properties.location())
            .withLogs(
                LogLocations.read(
                    logs.orElseGet(Map::of), properties.dbUser(), properties.dbPassword()));
    int queueLength =
        binder.bind("docket.queue-length", Integer.class).orElse(settings.queueLength());
    if (queueLength < 1) {
      throw new StartupException("docket.queue-length must be at least 1.");
    }
    settings =
        settings
            .withQueueLength(queueLength)
            .with(rateLimits(binder))
            .with(node(properties, binder));
    MeterRegistry registry = beans.getBeanProvider(MeterRegistry.class).getIfUnique();
    if (registry != null) {
      settings = settings.with(registry);
    }
    // Actuator makes a registry even with no tracer, and it would only repeat Docket's own meters.
    ObservationRegistry observations =
        beans.getBeanProvider(ObservationRegistry.class).getIfUnique();
    if (observations != null && ClassUtils.isPresent("io.micrometer.tracing.Tracer", null)) {
      settings = settings.with(observations);
    }
    if (beans.containsBean(DocketAutoConfiguration.CLOCK)) {
      settings = settings.withClock(beans.getBean(DocketAutoConfiguration.CLOCK, Clock.class));
    }
    var adapters =
        Plugins.PORTS.stream().<Object>flatMap(port -> beans.getBeanProvider(port).orderedStream());
    settings = settings.withAll(adapters.distinct().toList());
    var targets = binder.bind("docket.targets", Bindable.mapOf(String.class, String.class));
    settings = settings.with(new Targets(targets.orElseGet(Map::of)));
    settings =
        settings.with(CheckpointKey.of(Path.of(properties.data()), properties.checkpointKey()));
    String workers = properties.workers();
    if (workers != null && !settings.adapters(WorkerRegistry.class).isEmpty()) {
      throw new StartupException("Set docket.workers or define a WorkerRegistry bean, not both.");
    }
    return workers == null
        ? settings
        : settings.with(WorkerRegistry.of(WorkerFile.read(Path.of(workers))));
  }

  private static NodeSettings node(DocketProperties properties, Binder binder) {
    var node =
        new NodeSettings(
            binder.bind("docket.node.listen", String.class).orElse(null),
            binder.bind("docket.node.url", String.class).orElse(null));
    if (node.url() != null && node.listen() == null && !properties.http().enabled()) {
      throw new StartupException(
          "docket.node.url needs docket.node.listen or docket.http.enabled.");
    }
    return node;
  }

  private static RateLimits rateLimits(Binder binder) {
    return new RateLimits(
        rate(binder, "docket.rate-limit.actor", RateLimits.DEFAULT.actor()),
        rate(binder, "docket.rate-limit.tenant", RateLimits.DEFAULT.tenant()));
  }

  private static RateLimits.Rate rate(Binder binder, String prefix, RateLimits.Rate standard) {
    String rule =
        "%1$s.requests must be a whole number and %1$s.bytes a size such as 64MB, each at least 1."
            .formatted(prefix);
    try {
      long requests = binder.bind(prefix + ".requests", Long.class).orElse(standard.requests());
      var size = binder.bind(prefix + ".bytes", DataSize.class);
      return new RateLimits.Rate(requests, size.map(DataSize::toBytes).orElse(standard.bytes()));
    } catch (BindException | IllegalArgumentException unusable) {
      throw new StartupException(rule, unusable);
    }
  }
}
