package com.example.library;

import com.example.lending.Book;
import dev.docket.action.ActionRecord;
import dev.docket.identity.Actor;
import dev.docket.query.QueryRecord;
import dev.docket.query.RunQuery;
import java.util.List;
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
    return commands.sendAndWait(new Book.Create(book, title).by(actor, "shelve/" + book));
  }

  ActionRecord lend(Actor actor, String book, String card) {
    return commands.sendAndWait(new Book.Lend(book, card).by(actor));
  }

  List<Book.ListRow> books(Actor actor) {
    var query = new RunQuery(actor, Book.ListRow.query());
    return Book.ListRow.rows(queries.query(query, QueryRecord.class).join());
  }
}
