package dev.docket.spring;

import dev.docket.action.ActionRequest;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.bus.MergedEventSource;
import dev.docket.internal.bus.spring.TokenStoreCheck;
import dev.docket.internal.delivery.subscription.DomainEventSource;
import dev.docket.runtime.DocketRuntime;
import dev.docket.subscription.DomainEventTypes;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.axonframework.messaging.StreamableMessageSource;
import org.axonframework.messaging.correlation.CorrelationDataProvider;
import org.axonframework.messaging.correlation.SimpleCorrelationDataProvider;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;

/**
 * Joins Docket's events to the application's own. It follows Axon's configuration, which would
 * leave out its own provider of correlation data on seeing another.
 */
@AutoConfiguration(
    after = DocketAutoConfiguration.class,
    afterName = "org.axonframework.springboot.autoconfig.AxonAutoConfiguration")
@ConditionalOnBean(DocketRuntime.class)
public class DocketSagaAutoConfiguration {
  /** For {@code axon.eventhandling.processors.NAME.source=docketAndOwnEvents}. */
  @Bean(defaultCandidate = false)
  @ConditionalOnBean(EventStore.class)
  @Lazy
  StreamableMessageSource<TrackedEventMessage<?>> docketAndOwnEvents(
      DocketRuntime docket,
      EventStore own,
      ObjectProvider<EventStorageEngine> ownStorage,
      ObjectProvider<DomainEventTypes> types) {
    var events =
        new DomainEventSource(
            DocketAssembly.of(docket).logs().followed(),
            types.getIfAvailable(DomainEventTypes::of));
    return new MergedEventSource(own, ownStorage.getIfUnique(), events, events.changes());
  }

  @Bean
  static TokenStoreCheck docketTokenStoreCheck(BeanFactory beans) {
    return new TokenStoreCheck(beans);
  }

  /** Whatever a handler sends stays in the trace of the message that it handles. */
  @Bean
  CorrelationDataProvider docketTraceparent() {
    return new SimpleCorrelationDataProvider(ActionRequest.Lineage.TRACEPARENT);
  }
}
