package dev.docket.client;

import dev.docket.action.ActionRequest;
import dev.docket.error.StartupException;
import dev.docket.internal.bus.spring.BusSubscriber;
import dev.docket.internal.bus.spring.BusTransactionPostProcessor;
import dev.docket.internal.bus.spring.TokenStoreCheck;
import dev.docket.subscription.DomainEventTypes;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.axonframework.messaging.StreamableMessageSource;
import org.axonframework.messaging.correlation.CorrelationDataProvider;
import org.axonframework.messaging.correlation.SimpleCorrelationDataProvider;
import org.axonframework.queryhandling.QueryBus;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;

/**
 * Calls the Docket at {@code docket.client.url}. It follows Axon's configuration, which would leave
 * out its own provider of correlation data on seeing another.
 */
@AutoConfiguration(
    afterName = {
      "org.axonframework.springboot.autoconfig.AxonAutoConfiguration",
      "dev.docket.spring.DocketAutoConfiguration"
    })
@ConditionalOnProperty("docket.client.url")
@EnableConfigurationProperties(DocketClientProperties.class)
public class DocketClientAutoConfiguration {
  private static final String EMBEDDED = "dev.docket.runtime.DocketRuntime";

  @Bean
  @ConditionalOnMissingBean
  DocketClient docketClient(
      DocketClientProperties properties, ObjectProvider<TokenSupplier> tokens) {
    return new DocketClient(
        properties.url(), tokens.getIfAvailable(properties::tokens), properties.deadline());
  }

  /** It runs before any bean is made, so that no store is opened by mistake. */
  @Bean
  @ConditionalOnBean(type = EMBEDDED)
  @ConditionalOnBooleanProperty(name = "docket.client.subscribe", matchIfMissing = true)
  static BeanFactoryPostProcessor docketClientBesideEmbedded() {
    return beans -> {
      throw new StartupException(
          """
          This application embeds a Docket and has docket.client.url, and only one can have its buses. \
          Set docket.enabled=false to use the remote one alone, or docket.client.subscribe=false \
          to reach it only through the DocketClient bean.""");
    };
  }

  /** These have the embedded beans' names, so an application's processors work with either. */
  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(EventStore.class)
  @ConditionalOnMissingBean(type = EMBEDDED)
  static class AxonBeans {
    @Bean
    @ConditionalOnBooleanProperty(name = "docket.client.subscribe", matchIfMissing = true)
    BusSubscriber docketSubscriptions(
        DocketClient client,
        ObjectProvider<CommandBus> commands,
        ObjectProvider<QueryBus> queries,
        Environment environment) {
      boolean admin = environment.getProperty("docket.bus.admin", Boolean.class, false);
      return new BusSubscriber(new AxonConnector(client).subscriptions(admin), commands, queries);
    }

    @Bean
    static BusTransactionPostProcessor docketBusTransactions() {
      return new BusTransactionPostProcessor();
    }

    @Bean
    static TokenStoreCheck docketTokenStoreCheck(BeanFactory beans) {
      return new TokenStoreCheck(beans);
    }

    @Bean(defaultCandidate = false)
    @Lazy
    StreamableMessageSource<TrackedEventMessage<?>> docketDomainEvents(
        DocketClient client,
        DocketClientProperties properties,
        ObjectProvider<DomainEventTypes> types) {
      return new AxonConnector(client)
          .domainEvents(
              properties.events().subscriber(), types.getIfAvailable(DomainEventTypes::of));
    }

    @Bean(defaultCandidate = false)
    @ConditionalOnBean(EventStore.class)
    @Lazy
    StreamableMessageSource<TrackedEventMessage<?>> docketAndOwnEvents(
        DocketClient client,
        DocketClientProperties properties,
        ObjectProvider<DomainEventTypes> types,
        EventStore own,
        ObjectProvider<EventStorageEngine> ownStorage) {
      return new AxonConnector(client)
          .domainEventsAndOwn(
              properties.events().subscriber(),
              types.getIfAvailable(DomainEventTypes::of),
              own,
              ownStorage.getIfUnique());
    }

    @Bean
    CorrelationDataProvider docketTraceparent() {
      return new SimpleCorrelationDataProvider(ActionRequest.Lineage.TRACEPARENT);
    }
  }
}
