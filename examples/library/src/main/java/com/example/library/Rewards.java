package com.example.library;

import com.example.lending.Events;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.config.ProcessingGroup;
import org.axonframework.eventhandling.EventHandler;
import org.axonframework.messaging.annotation.MetaDataValue;
import org.springframework.stereotype.Component;

/** Receives the program's domain events, once they are durable. */
@Component
@ProcessingGroup("rewards")
class Rewards {
  private final CommandGateway commands;

  Rewards(CommandGateway commands) {
    this.commands = commands;
  }

  @EventHandler
  void on(Events.BookLent event, @MetaDataValue("recordId") String recordId) {
    commands.sendAndWait(new RewardCard.Stamp(event.card(), recordId));
  }
}
