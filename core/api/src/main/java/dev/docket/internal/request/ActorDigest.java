package dev.docket.internal.request;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import java.util.List;
import java.util.TreeSet;

/**
 * Names the actor whom a client means, so that a token of another is refused. Only the server can
 * compare the two, since its settings say how claims become an actor. A digest fits a header
 * however many roles there are.
 */
public final class ActorDigest {
  public static final String HEADER = "Docket-Actor";

  private ActorDigest() {}

  public static String of(Actor actor) {
    return Sha256.hex(
        Json.bytes(
            List.of(actor.id(), actor.tenant(), new TreeSet<>(actor.roles()), actor.attrs())));
  }

  public static void require(String digest, Actor ofToken) {
    if (!digest.equals(of(ofToken))) {
      throw new RefusedException(
          ErrorCode.ACCESS_DENIED
              .problem(
                  "The request's actor differs from the token's in id, tenant, roles or attrs. The token's is in details.actor.")
              .withDetail("actor", ofToken));
    }
  }
}
