package com.example.host;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.effect.DomainEvent;
import dev.docket.spring.ActorResolver;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.config.ProcessingGroup;
import org.axonframework.eventhandling.EventHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Sends commands through Axon's gateway as the signed-in user, and follows their events. */
@RestController
@ProcessingGroup("seen")
class Notes {
  private final Set<String> seen = ConcurrentHashMap.newKeySet();
  private final CommandGateway commands;
  private final ActorResolver actors;

  Notes(CommandGateway commands, ActorResolver actors) {
    this.commands = commands;
    this.actors = actors;
  }

  @PostMapping("/notes")
  String create(@RequestParam String id) {
    var create = ActionCommand.of("desk.note.create", id, Map.of("title", id));
    ActionRecord record =
        commands.sendAndWait(new ExecuteActions(actors.current(), ActionRequest.of(create)));
    return record.error() == null ? "created" : record.error().toString();
  }

  @EventHandler
  void on(DomainEvent event) {
    seen.add(event.id());
  }

  @GetMapping("/notes")
  String seen() {
    return seen.toString();
  }
}
