package dev.docket.action;

import dev.docket.api.Query;
import dev.docket.identity.Actor;

/** Why a record came out as it did, for its requester or an auditor. */
public record ExplainRecord(Actor actor, String recordId) implements Query<RecordExplanation> {}
