package dev.docket.internal.projection.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.writer.Postponed;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.migration.DeploymentStep.Kind;
import java.util.Map;
import org.axonframework.commandhandling.GenericCommandMessage;
import org.axonframework.messaging.unitofwork.DefaultUnitOfWork;
import org.junit.jupiter.api.Test;

class WriteHoldTest {
  private final WriteHold hold =
      new WriteHold(
          () -> new ReadModelCatalog.Prepared("attempt", "revision", Map.of()),
          new LogTail(),
          8_000);

  @Test
  void commandsWaitWithinTheirLogsShareOfTheHeapAndTheDecisionStillPasses() throws Exception {
    assertThat(handle(Kind.APPEND)).isInstanceOf(Postponed.class);
    assertThat(handle(Kind.APPEND)).isInstanceOf(Postponed.class);

    assertThatThrownBy(() -> handle(Kind.APPEND)).hasMessageContaining("Too many requests");
    assertThat(handle(Kind.COPY)).isEqualTo("handled");
  }

  private Object handle(Kind kind) throws Exception {
    var command = new GenericCommandMessage<>(new DeploymentStep(kind, () -> true, 500));
    return hold.handle(new DefaultUnitOfWork<>(command), () -> "handled");
  }
}
