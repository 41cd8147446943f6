package com.example.library;

import static org.axonframework.modelling.command.AggregateLifecycle.apply;

import java.util.HashSet;
import java.util.Set;
import org.axonframework.commandhandling.CommandHandler;
import org.axonframework.eventsourcing.EventSourcingHandler;
import org.axonframework.modelling.command.AggregateCreationPolicy;
import org.axonframework.modelling.command.AggregateIdentifier;
import org.axonframework.modelling.command.CreationPolicy;
import org.axonframework.modelling.command.TargetAggregateIdentifier;
import org.axonframework.spring.stereotype.Aggregate;

/** An ordinary Axon aggregate, which knows nothing of Docket. */
@Aggregate
class RewardCard {
  record Stamp(@TargetAggregateIdentifier String card, String loan) {}

  record Stamped(String card, String loan) {}

  @AggregateIdentifier String card;
  private final Set<String> loans = new HashSet<>();

  /** An event may be handled twice after a restart, so a loan is stamped only once. */
  @CommandHandler
  @CreationPolicy(AggregateCreationPolicy.CREATE_IF_MISSING)
  void handle(Stamp command) {
    if (!loans.contains(command.loan())) {
      apply(new Stamped(command.card(), command.loan()));
    }
  }

  @EventSourcingHandler
  void on(Stamped event) {
    card = event.card();
    loans.add(event.loan());
  }
}
