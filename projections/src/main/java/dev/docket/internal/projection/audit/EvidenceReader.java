package dev.docket.internal.projection.audit;

import dev.docket.action.ActionRecord;
import dev.docket.action.FetchEvidence;
import dev.docket.error.ErrorCode;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.port.EvidenceStore;

/**
 * Fetches evidence only through a record that cites it, so that knowing a hash is not enough to
 * read it.
 */
public record EvidenceReader(ReadStore store, EvidenceStore evidence) {

  public FetchEvidence.Document fetch(FetchEvidence query) {
    ActionRecord.Evidence cited =
        store
            .read(snapshot -> StoredRecord.readFor(query.actor(), snapshot.log(), query.recordId()))
            .collect(ActionJournal::evidence)
            .stream()
            .filter(
                document ->
                    !document.sha256().isEmpty() && document.sha256().equals(query.sha256()))
            .findFirst()
            .orElseThrow(() -> ErrorCode.NOT_FOUND.refusal("The record has no such evidence."));
    byte[] content = evidence.get(query.actor().tenant(), cited.sha256()).orElse(null);
    if (content == null || !Sha256.hex(content).equals(cited.sha256())) {
      throw new IllegalStateException(
          "The evidence " + cited.sha256() + " is missing or has been altered");
    }
    return new FetchEvidence.Document(cited.name(), cited.mediaType(), cited.sha256(), content);
  }
}
