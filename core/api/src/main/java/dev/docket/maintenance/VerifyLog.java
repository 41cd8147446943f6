package dev.docket.maintenance;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Verification;
import org.jspecify.annotations.Nullable;

/**
 * Checks the log, and all that follows from it, and answers when it is done.
 *
 * @param publicKey the key that the checkpoint must be signed with
 */
public record VerifyLog(Actor actor, @Nullable Checkpoint checkpoint, @Nullable String publicKey)
    implements Query<Verification> {
  public static VerifyLog by(Actor actor) {
    return new VerifyLog(actor, null, null);
  }
}
