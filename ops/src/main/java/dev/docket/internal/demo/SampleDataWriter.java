package dev.docket.internal.demo;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Enters sample data by ordinary actions, and fails if one does not end as expected. */
public record SampleDataWriter(Docket docket) {

  void commit(Actor actor, String action, String id, Map<String, ?> payload) {
    commit(actor, ActionCommand.of(action, id, payload));
  }

  void commit(Actor actor, ActionCommand command) {
    send(actor, command, null);
  }

  void refused(String code, Actor actor, String action, String id, Map<String, ?> payload) {
    send(actor, ActionCommand.of(action, id, payload), code);
  }

  private void send(Actor actor, ActionCommand command, @Nullable String expectedCode) {
    Problem error =
        docket
            .call(new ExecuteActions(actor, ActionRequest.of(command).withSource("demo")))
            .error();
    if (!Objects.equals(error == null ? null : error.code(), expectedCode)) {
      throw new IllegalStateException(
          "The sample's %s on %s ended with %s".formatted(command.action(), command.id(), error));
    }
  }
}
