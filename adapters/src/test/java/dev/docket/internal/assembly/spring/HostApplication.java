package dev.docket.internal.assembly.spring;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.RequestDispatcher;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.config.ProcessingGroup;
import org.axonframework.eventhandling.EventHandler;
import org.axonframework.eventhandling.EventMessage;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.eventsourcing.eventstore.inmemory.InMemoryEventStorageEngine;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.AggregateLifecycle;
import org.axonframework.spring.stereotype.Aggregate;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** An Axon application with an aggregate, a route, error handling and a clock of its own. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({
  HostApplication.Ticket.class,
  HostApplication.OwnRoute.class,
  HostApplication.OwnErrors.class,
  HostApplication.Follower.class
})
class HostApplication {
  record OpenTicket(String id) {}

  record TicketOpened(String id) {}

  @Aggregate
  static class Ticket {
    @AggregateIdentifier private String id;

    Ticket() {}

    @CommandHandler
    Ticket(OpenTicket command) {
      AggregateLifecycle.apply(new TicketOpened(command.id()));
    }

    @EventSourcingHandler
    void on(TicketOpened event) {
      id = event.id();
    }
  }

  @RestController
  static class OwnRoute {
    @GetMapping("/health")
    String health() {
      return "the application's";
    }
  }

  @RestControllerAdvice
  static class OwnErrors {
    @ExceptionHandler
    ResponseEntity<String> any(Exception failure) {
      return ResponseEntity.status(418).body("the application's error");
    }
  }

  @ProcessingGroup("follower")
  static class Follower {
    final List<Object> seen = new CopyOnWriteArrayList<>();

    @EventHandler
    void on(Object payload, EventMessage<?> event) {
      seen.add(payload);
    }
  }

  @Bean
  EventStorageEngine ownEvents() {
    return new InMemoryEventStorageEngine();
  }

  /** The requests that the container sent on to the application's error page. */
  static final List<Object> ERROR_PAGES = new CopyOnWriteArrayList<>();

  @Bean
  FilterRegistrationBean<Filter> errorPages() {
    var registration =
        new FilterRegistrationBean<Filter>(
            (request, response, chain) -> {
              ERROR_PAGES.add(request.getAttribute(RequestDispatcher.ERROR_REQUEST_URI));
              chain.doFilter(request, response);
            });
    registration.setDispatcherTypes(DispatcherType.ERROR, DispatcherType.INCLUDE);
    return registration;
  }

  @Bean
  Clock ownClock() {
    return Clock.fixed(Instant.EPOCH, ZoneOffset.UTC);
  }
}
