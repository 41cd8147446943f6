package dev.docket.internal.demo;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.error.Problem;
import dev.docket.fixtures.scenario.ClockAdvancer;
import dev.docket.identity.Actor;
import dev.docket.inbound.InboundMessage;
import dev.docket.inbound.ReceiveMessage;
import dev.docket.internal.delivery.signature.StandardWebhooks;
import dev.docket.internal.json.Json;
import dev.docket.port.Target;
import dev.docket.runtime.DocketRuntime;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Enters sample data by ordinary actions, and fails if one does not end as expected. */
record SampleDataWriter(DocketRuntime docket, LaggingClock clock) {

  void commit(Actor actor, String action, String id, Map<String, ?> payload) {
    commit(actor, ActionCommand.of(action, id, payload));
  }

  void commit(Actor actor, ActionCommand command) {
    send(actor, command, null);
  }

  void refused(String code, Actor actor, String action, String id, Map<String, ?> payload) {
    send(actor, ActionCommand.of(action, id, payload), code);
  }

  void webhook(String route, String id, Map<String, ?> json) {
    byte[] body = Json.bytes(json);
    var target = new Target(route, Map.of("secret", StandIns.SECRET));
    var headers = new StandardWebhooks().sign(id, body, target, Instant.now());
    var answer = docket.call(new ReceiveMessage(route, new InboundMessage(headers, body)));
    if (answer.result() != ReceiveMessage.Result.COMMITTED) {
      throw new IllegalStateException("The sample's message " + id + " ended with " + answer);
    }
  }

  LocalDate today(ZoneId zone) {
    return LocalDate.ofInstant(clock.instant(), zone);
  }

  /** Runs each effect and schedule at its own time on the way. */
  void waitUntilDaysAgo(int days) {
    new ClockAdvancer(docket::deliverDue, clock, clock::advanceTo)
        .advanceTo(Instant.now().minus(Duration.ofDays(days)))
        .ifPresent(
            fault -> {
              throw new IllegalStateException(fault);
            });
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
