package dev.docket.decision;

import dev.docket.identity.Actor;
import java.time.Instant;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a bound policy is asked. Values are in their wire form.
 *
 * @param self the instance's own fields; the candidate's, in {@code create}
 */
public record PolicyQuestion(
    String token,
    String binding,
    ObjectNode with,
    Actor actor,
    Instant now,
    String action,
    String id,
    ObjectNode self,
    ObjectNode input) {}
