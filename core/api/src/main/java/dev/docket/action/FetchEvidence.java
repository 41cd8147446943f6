package dev.docket.action;

import dev.docket.api.Query;
import dev.docket.identity.Actor;

/** A document that a record holds as evidence, for its requester or an auditor. */
public record FetchEvidence(Actor actor, String recordId, String sha256)
    implements Query<FetchEvidence.Document> {

  /** The content as it was sent. */
  @SuppressWarnings("ArrayRecordComponent") // Compared by its digest.
  public record Document(String name, String mediaType, String sha256, byte[] content) {}
}
