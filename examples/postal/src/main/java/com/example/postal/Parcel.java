package com.example.postal;

import static org.axonframework.modelling.command.AggregateLifecycle.apply;

import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.TargetAggregateIdentifier;
import org.axonframework.spring.stereotype.Aggregate;

/** An ordinary Axon aggregate, which knows nothing of Docket. */
@Aggregate
class Parcel {
  record Order(String parcel, String book, String card) {}

  record Send(@TargetAggregateIdentifier String parcel, String title) {}

  record Cancel(@TargetAggregateIdentifier String parcel, String reason) {}

  record Ordered(String parcel, String book, String card) {}

  record Sent(String title) {}

  record Cancelled(String reason) {}

  @AggregateIdentifier private String id;
  private boolean open;

  Parcel() {}

  @CommandHandler
  Parcel(Order command) {
    apply(new Ordered(command.parcel(), command.book(), command.card()));
  }

  /** A saga may repeat a command, so only the first one counts. */
  @CommandHandler
  void handle(Send command) {
    if (open) {
      apply(new Sent(command.title()));
    }
  }

  @CommandHandler
  void handle(Cancel command) {
    if (open) {
      apply(new Cancelled(command.reason()));
    }
  }

  @EventSourcingHandler
  void on(Ordered event) {
    id = event.parcel();
    open = true;
  }

  @EventSourcingHandler
  void on(Sent event) {
    open = false;
  }

  @EventSourcingHandler
  void on(Cancelled event) {
    open = false;
  }
}
