package dev.docket.spring;

import dev.docket.api.Docket;
import dev.docket.error.StartupException;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.spring.EffectDeliveryLifecycle;
import dev.docket.internal.assembly.spring.LazyDocket;
import dev.docket.internal.assembly.spring.ProgramLocation;
import dev.docket.internal.bus.BusSubscriptions;
import dev.docket.internal.bus.spring.BusSubscriber;
import dev.docket.internal.bus.spring.BusTransactionPostProcessor;
import dev.docket.internal.delivery.subscription.DomainEventSource;
import dev.docket.internal.delivery.subscription.LogEventSource;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.subscription.DomainEventTypes;
import java.time.Clock;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.messaging.StreamableMessageSource;
import org.axonframework.queryhandling.QueryBus;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ResourceLoader;

/** Starts a Docket from {@code docket.*}, and subscribes it on the application's Axon buses. */
@AutoConfiguration
@ConditionalOnBooleanProperty(name = "docket.enabled", matchIfMissing = true)
@EnableConfigurationProperties(DocketProperties.class)
public class DocketAutoConfiguration {
  /** The one {@link Clock} bean that Docket uses. An application's other clocks are its own. */
  public static final String CLOCK = "docketClock";

  @Bean
  @ConditionalOnMissingBean
  DocketSettings docketSettings(
      DocketProperties properties, BeanFactory beans, Environment environment) {
    return SpringSettings.read(properties, beans, Binder.get(environment));
  }

  @Bean
  @ConditionalOnMissingBean
  DocketRuntime docket(
      DocketSettings settings, DocketProperties properties, ResourceLoader resources) {
    requireUsableJooq();
    DocketRuntime docket = DocketRuntime.start(settings);
    try {
      if (properties.blueprint() != null) {
        docket.deployFile(ProgramLocation.read(properties.blueprint(), resources));
      }
      return docket;
    } catch (RuntimeException failure) {
      docket.close();
      throw failure;
    }
  }

  @Bean
  @Primary
  @ConditionalOnMissingBean(value = Docket.class, ignored = DocketRuntime.class)
  LazyDocket docketApi(ConfigurableListableBeanFactory beans) {
    return new LazyDocket(beans);
  }

  @Bean
  static BusTransactionPostProcessor docketBusTransactions() {
    return new BusTransactionPostProcessor();
  }

  /** Boot's dependency management replaces the version that docket-adapters asks for. */
  private static void requireUsableJooq() {
    try {
      Class.forName("org.jooq.Constants");
    } catch (ClassNotFoundException | UnsupportedClassVersionError unusable) {
      throw new StartupException(
          "The build's jOOQ does not run on this Java. Depend on docket-spring-boot-starter, or set jooq.version to 3.19.40.",
          unusable);
    }
  }

  @Bean
  @ConditionalOnBooleanProperty(name = "docket.effects.deliver", matchIfMissing = true)
  EffectDeliveryLifecycle docketEffectDelivery(DocketRuntime docket) {
    return new EffectDeliveryLifecycle(docket);
  }

  @Bean
  BusSubscriber docketSubscriptions(
      DocketRuntime docket,
      ObjectProvider<CommandBus> commands,
      ObjectProvider<QueryBus> queries,
      DocketProperties properties) {
    var subscriptions =
        new BusSubscriptions(
            docket,
            (request, id) -> docket.call(request),
            DocketAssembly.of(docket).requestTypes(),
            properties.bus().admin());
    return new BusSubscriber(subscriptions, commands, queries);
  }

  /** For {@code axon.eventhandling.processors.NAME.source=docketEvents}. */
  @Bean(defaultCandidate = false)
  @Lazy
  StreamableMessageSource<TrackedEventMessage<?>> docketEvents(DocketRuntime docket) {
    return LogEventSource.ofAll(DocketAssembly.of(docket).logs().followed());
  }

  /** For {@code axon.eventhandling.processors.NAME.source=docketDomainEvents}. */
  @Bean(defaultCandidate = false)
  @Lazy
  StreamableMessageSource<TrackedEventMessage<?>> docketDomainEvents(
      DocketRuntime docket, ObjectProvider<DomainEventTypes> types) {
    return new DomainEventSource(
        DocketAssembly.of(docket).logs().followed(), types.getIfAvailable(DomainEventTypes::of));
  }
}
