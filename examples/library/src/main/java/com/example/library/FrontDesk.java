package com.example.library;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import java.util.Map;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.queryhandling.QueryGateway;
import org.springframework.stereotype.Service;

/** Reaches Docket on the service's own buses. The caller vouches for the actor. */
@Service
class FrontDesk {
  private final CommandGateway commands;
  private final QueryGateway queries;

  FrontDesk(CommandGateway commands, QueryGateway queries) {
    this.commands = commands;
    this.queries = queries;
  }

  ActionRecord shelve(Actor actor, String book, String title) {
    return execute(actor, ActionCommand.of("desk.book.create", book, Map.of("title", title)));
  }

  ActionRecord lend(Actor actor, String book, String card) {
    return execute(actor, ActionCommand.of("desk.book.loan.lend", book, Map.of("card", card)));
  }

  QueryRecord books(Actor actor) {
    return queries
        .query(new RunQuery(actor, QueryRequest.of("desk.book", "list")), QueryRecord.class)
        .join();
  }

  private ActionRecord execute(Actor actor, ActionCommand command) {
    return commands.sendAndWait(new ExecuteActions(actor, ActionRequest.of(command)));
  }
}
