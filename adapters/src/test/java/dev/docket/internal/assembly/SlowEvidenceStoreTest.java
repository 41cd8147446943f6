package dev.docket.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.identity.Actor;
import dev.docket.jdbc.Location;
import dev.docket.port.Capabilities;
import dev.docket.port.EvidenceStore;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SlowEvidenceStoreTest {
  private static final String PROGRAM =
      """
      blueprint: files
      modules:
        m:
          entities:
            claim:
              facets:
                identity:
                  actions:
                    create: {roles: ["*"], evidence: {proof: {when: "false"}}}
      """;

  private final CompletableFuture<Void> released = new CompletableFuture<>();

  @Test
  void aStoreThatHangsFailsItsRequestAndTheWriterGoesOn() throws Exception {
    DocketSettings settings = DocketSettings.of(Location.memory()).with(new HangingStore());
    try (DocketRuntime docket = DocketRuntime.start(settings)) {
      docket.deployFile(ProgramSource.ofText("files.yaml", PROGRAM));
      ActionCommand create = ActionCommand.of("m.claim.create", "c", Map.of());
      try {
        ActionRecord hung = send(docket, create.withEvidence("proof", "text/plain", new byte[1]));

        assertThat(hung.status()).isEqualTo(Status.FAILED);
        assertThat(hung.error().code()).isEqualTo("ADAPTER_UNAVAILABLE");
        assertThat(hung.error().message()).contains("hanging@1", "did not answer in time");
        assertThat(send(docket, create).status()).isEqualTo(Status.COMMITTED);
      } finally {
        released.complete(null);
      }
    }
  }

  private static ActionRecord send(DocketRuntime docket, ActionCommand command) throws Exception {
    return docket
        .submit(new ExecuteActions(Actor.of("ann", "t"), ActionRequest.of(command)))
        .get(20, TimeUnit.SECONDS);
  }

  /** Ignores interrupts, as a blocked socket does. */
  private final class HangingStore implements EvidenceStore {
    @Override
    public long maxBytes() {
      return Long.MAX_VALUE;
    }

    @Override
    public void put(String tenant, String sha256, byte[] content) {
      released.join();
    }

    @Override
    public Optional<byte[]> get(String tenant, String sha256) {
      return Optional.empty();
    }

    @Override
    public Capabilities capabilities() {
      return new Capabilities("evidence", "hanging@1", Map.of());
    }
  }
}
