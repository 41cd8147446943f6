package dev.docket.spring;

import dev.docket.delivery.Targets;
import dev.docket.error.StartupException;
import dev.docket.graph.WorkerFile;
import dev.docket.graph.WorkerRegistry;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.spring.BusSubscriptions;
import dev.docket.internal.assembly.spring.EffectDeliveryLifecycle;
import dev.docket.internal.assembly.spring.EventSource;
import dev.docket.internal.delivery.subscription.DomainEventSource;
import dev.docket.runtime.CheckpointKey;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.runtime.RateLimits;
import dev.docket.source.ProgramSource;
import dev.docket.subscription.DomainEventTypes;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.messaging.StreamableMessageSource;
import org.axonframework.queryhandling.QueryBus;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;
import org.springframework.util.unit.DataSize;

/** Starts a Docket from {@code docket.*}, and subscribes it on the application's Axon buses. */
@AutoConfiguration
@EnableConfigurationProperties(DocketProperties.class)
public class DocketAutoConfiguration {
  /** The one {@link Clock} bean that Docket uses. An application's other clocks are its own. */
  public static final String CLOCK = "docketClock";

  @Bean
  @ConditionalOnMissingBean
  DocketSettings docketSettings(
      DocketProperties properties, BeanFactory beans, Environment environment) {
    DocketSettings settings = DocketSettings.of(properties.location());
    int queueLength =
        Binder.get(environment)
            .bind("docket.queue-length", Integer.class)
            .orElse(settings.queueLength());
    if (queueLength < 1) {
      throw new StartupException("docket.queue-length must be at least 1.");
    }
    settings = settings.withQueueLength(queueLength).with(rateLimits(Binder.get(environment)));
    MeterRegistry registry = beans.getBeanProvider(MeterRegistry.class).getIfUnique();
    if (registry != null) {
      settings = settings.with(registry);
    }
    if (beans.containsBean(CLOCK)) {
      settings = settings.withClock(beans.getBean(CLOCK, Clock.class));
    }
    for (Object adapter : Ports.adapters(beans)) {
      settings = settings.with(adapter);
    }
    settings =
        settings.with(
            new Targets(
                Binder.get(environment)
                    .bind("docket.targets", Bindable.mapOf(String.class, String.class))
                    .orElseGet(Map::of)));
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
      return new RateLimits.Rate(
          binder.bind(prefix + ".requests", Long.class).orElse(standard.requests()),
          binder
              .bind(prefix + ".bytes", DataSize.class)
              .map(DataSize::toBytes)
              .orElse(standard.bytes()));
    } catch (BindException | IllegalArgumentException unusable) {
      throw new StartupException(rule, unusable);
    }
  }

  @Bean
  @ConditionalOnMissingBean
  DocketRuntime docket(DocketSettings settings, DocketProperties properties) {
    requireUsableJooq();
    DocketRuntime docket = DocketRuntime.start(settings);
    try {
      if (properties.blueprint() != null) {
        docket.deployFile(ProgramSource.read(Path.of(properties.blueprint())));
      }
      return docket;
    } catch (RuntimeException failure) {
      docket.close();
      throw failure;
    }
  }

  /** Boot's dependency management replaces the version that Docket asks for. */
  private static void requireUsableJooq() {
    try {
      Class.forName("org.jooq.Constants");
    } catch (ClassNotFoundException | UnsupportedClassVersionError unusable) {
      throw new StartupException(
          "The build's jOOQ does not run on this Java. Set the build property jooq.version to 3.19.40.",
          unusable);
    }
  }

  @Bean
  @ConditionalOnBooleanProperty(name = "docket.effects.deliver", matchIfMissing = true)
  EffectDeliveryLifecycle docketEffectDelivery(DocketRuntime docket) {
    return new EffectDeliveryLifecycle(docket);
  }

  @Bean
  BusSubscriptions docketSubscriptions(
      DocketRuntime docket, ObjectProvider<CommandBus> commands, ObjectProvider<QueryBus> queries) {
    return new BusSubscriptions(DocketAssembly.of(docket), commands, queries);
  }

  /** For {@code axon.eventhandling.processors.NAME.source=docketEvents}. */
  @Bean(defaultCandidate = false)
  StreamableMessageSource<TrackedEventMessage<?>> docketEvents(DocketRuntime docket) {
    return new EventSource(DocketAssembly.of(docket).engine().events());
  }

  /** For {@code axon.eventhandling.processors.NAME.source=docketDomainEvents}. */
  @Bean(defaultCandidate = false)
  StreamableMessageSource<TrackedEventMessage<?>> docketDomainEvents(
      DocketRuntime docket, ObjectProvider<DomainEventTypes> types) {
    return new DomainEventSource(
        DocketAssembly.of(docket).engine().store(), types.getIfAvailable(DomainEventTypes::of));
  }
}
