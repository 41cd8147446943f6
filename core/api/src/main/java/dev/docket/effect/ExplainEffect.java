package dev.docket.effect;

import dev.docket.action.RecordExplanation;
import dev.docket.api.Query;
import dev.docket.identity.Actor;

/** One effect's attempts, return and interventions. For operators and auditors. */
public record ExplainEffect(Actor actor, String effectId)
    implements Query<RecordExplanation.Effect> {}
