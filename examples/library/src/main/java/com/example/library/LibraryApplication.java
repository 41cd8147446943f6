package com.example.library;

import com.example.lending.Events;
import dev.docket.identity.Actor;
import dev.docket.subscription.DomainEventTypes;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.eventsourcing.eventstore.inmemory.InMemoryEventStorageEngine;
import org.slf4j.LoggerFactory;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Docket decides loans. The service's own aggregate stamps a reader's card for each. */
@SpringBootApplication
public class LibraryApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(LibraryApplication.class, arguments);
  }

  @Bean
  DomainEventTypes domainEvents() {
    return DomainEventTypes.in(Events.class);
  }

  @Bean
  ApplicationRunner firstBook(FrontDesk desk) {
    return arguments -> {
      desk.shelve(Actor.of("lin", "town", "librarian"), "emma", "Emma");
      LoggerFactory.getLogger(LibraryApplication.class).info("Emma is in the catalogue");
    };
  }

  /** The service's own events, apart from Docket's log. A real service would use its database. */
  @Bean
  EventStorageEngine ownEvents() {
    return new InMemoryEventStorageEngine();
  }
}
