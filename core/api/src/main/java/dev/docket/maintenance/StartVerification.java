package dev.docket.maintenance;

import dev.docket.api.AdminCommand;
import dev.docket.identity.Actor;
import dev.docket.proof.Checkpoint;
import org.jspecify.annotations.Nullable;

/** As {@link VerifyLog}, but answers at once with a job to watch. */
public record StartVerification(
    Actor actor, @Nullable Checkpoint checkpoint, @Nullable String publicKey)
    implements AdminCommand<Job> {}
