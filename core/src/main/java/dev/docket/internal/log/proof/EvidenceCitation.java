package dev.docket.internal.log.proof;

import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.CitesEvidence;
import dev.docket.internal.log.LoggedEvent;
import java.util.List;

/** An action record's reference to an evidence document. */
public record EvidenceCitation(String tenant, String sha256) {
  public static List<EvidenceCitation> in(LoggedEvent event) {
    return event.payload() instanceof CitesEvidence citing
        ? citing.citedDigests().stream()
            .distinct()
            .map(sha256 -> new EvidenceCitation(event.tenant(), sha256))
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
