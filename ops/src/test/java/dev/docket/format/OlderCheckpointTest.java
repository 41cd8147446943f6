package dev.docket.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.proof.CheckpointSignatures;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.proof.Checkpoint;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class OlderCheckpointTest {
  /** What a Docket of format 1 signed for that format's sample log. */
  private static final String SIGNED =
      """
      {
        "format": 1,
        "position": 83,
        "link": "222e34a2b1d70dabfe8378d2a24b6820aea458833aa780cdb55b059f5abbcd50",
        "at": "2027-01-01T06:58:06Z",
        "publicKey": "MCowBQYDK2VwAyEAHXjNbj53F/Cg1ywborO8s5vYPmQQqqCXzjGLynKOFH8=",
        "signature": "NKcOkE9OH1whZ1j2Bans2v2h8GSe8FH4xeRppA64npPT5VZTxWEYFIaFTlZ+9seGDMo5wTDHjA5q2qEzpeooAw=="
      }
      """;

  @Test
  void aCheckpointOfFormatOneStillHolds() throws IOException {
    Checkpoint checkpoint = Json.MAPPER.readValue(SIGNED, Checkpoint.class);
    CheckpointSignatures.requireSigned(checkpoint, checkpoint.publicKey());
    try (InputStream export = getClass().getResourceAsStream("v1/log.ndjson")) {
      assertThat(ExportReader.read(export, checkpoint, (entry, events) -> {}).ok()).isTrue();
    }
  }

  @Test
  void oneOfANewerFormatIsRefusedAsSuch() {
    Checkpoint newer = Json.MAPPER.readValue(SIGNED.replace(": 1,", ": 3,"), Checkpoint.class);
    assertThatThrownBy(() -> CheckpointSignatures.requireSigned(newer, null))
        .hasMessageContaining("format 3. Upgrade");
  }
}
