package dev.docket.proof;

import dev.docket.json.Sha256;
import dev.docket.log.Recorded;
import dev.docket.record.ActionJournal;
import java.util.List;

/** An action record's reference to an evidence document. */
public record Citation(String tenant, String sha256) {
  public static List<Citation> in(Recorded event) {
    return event.payload() instanceof ActionJournal journal
        ? journal.evidence().stream()
            .map(evidence -> new Citation(event.tenant(), evidence.sha256()))
            .distinct()
            .toList()
        : List.of();
  }

  public boolean matches(byte[] content) {
    return Sha256.hex(content).equals(sha256);
  }

  String key() {
    return sha256 + tenant;
  }
}
