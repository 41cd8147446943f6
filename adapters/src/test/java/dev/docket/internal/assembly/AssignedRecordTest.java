package dev.docket.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.internal.node.forwarding.ForwardedCommand;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AssignedRecordTest {
  private static final Actor TELLER = Actor.of("tess", "t", "teller");

  @Test
  void aSecondTryFindsTheRecordAndOneThatDoesNotLookCannotCommit() {
    try (var docket =
        DocketAssembly.start(DocketSettings.of(Location.url(TestDatabases.postgresUrl())))) {
      docket.deployFile(SamplePrograms.ledger());
      docket.call(executing("crm.customer.create", Map.of("name", "Ada")));
      ForwardingFeature writer = docket.logs().main().forwarding().orElseThrow();

      for (Map<String, ?> payload : List.<Map<String, ?>>of(Map.of("name", "Bo"), Map.of())) {
        var command =
            new ForwardedCommand(
                executing("crm.customer.create", payload), UUID.randomUUID().toString(), null);
        var first = (ActionRecord) writer.handle(command, () -> false).join();

        assertThat(first.recordId()).isEqualTo(command.recordId());
        assertThat(writer.handle(command, () -> true).join()).isEqualTo(first);
        CompletableFuture<?> blind = writer.handle(command, () -> false);
        assertThat(blind.handle((answer, failure) -> failure).join()).isNotNull();
        assertThat(docket.engine().store().tail().position()).isEqualTo(first.position());
      }
    }
  }

  @Test
  void aSecondTryIsNotAnsweredWithAnAttemptThatAnotherRequestMade() {
    try (var docket =
        DocketAssembly.start(DocketSettings.of(Location.url(TestDatabases.postgresUrl())))) {
      docket.deployFile(SamplePrograms.ledger());
      ForwardingFeature writer = docket.logs().main().forwarding().orElseThrow();
      ActionCommand create = ActionCommand.of("crm.customer.create", "c1", Map.of("name", "Ada"));
      var request =
          ActionRequest.of(create, create)
              .withAtomicity(ActionRequest.Atomicity.COMMAND)
              .withKey("key");
      var command =
          new ForwardedCommand(
              new ExecuteActions(TELLER, request), UUID.randomUUID().toString(), null);
      var first = (ActionRecord) writer.handle(command, () -> false).join();

      ActionRecord resumed = docket.call(new ExecuteActions(TELLER, request.resuming()));

      assertThat(resumed.recordId()).isEqualTo(first.recordId());
      assertThat(resumed.position()).isGreaterThan(first.position());
      assertThat(writer.handle(command, () -> true).join()).isEqualTo(first);
    }
  }

  private static ExecuteActions executing(String action, Map<String, ?> payload) {
    return new ExecuteActions(TELLER, ActionRequest.of(ActionCommand.of(action, null, payload)));
  }
}
