package com.example.postal;

import com.example.lending.Events;
import dev.docket.subscription.DomainEventTypes;
import org.axonframework.config.ConfigurerModule;
import org.axonframework.eventhandling.PropagatingErrorHandler;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.eventsourcing.eventstore.inmemory.InMemoryEventStorageEngine;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Sends books by post. The library's Docket, in another process, decides each loan. */
@SpringBootApplication
public class PostalApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(PostalApplication.class, arguments);
  }

  @Bean
  DomainEventTypes domainEvents() {
    return DomainEventTypes.in(Events.class);
  }

  /** Axon would otherwise log a handler's failure and skip its event, as in a long outage. */
  @Bean
  ConfigurerModule retryFailedEvents() {
    return axon ->
        axon.eventProcessing()
            .registerDefaultListenerInvocationErrorHandler(
                configuration -> PropagatingErrorHandler.instance());
  }

  /** A real service would keep its events, sagas and tokens in its database. */
  @Bean
  EventStorageEngine ownEvents() {
    return new InMemoryEventStorageEngine();
  }
}
