package dev.docket.internal.bulk;

import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.TimeOrderedIds;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.request.RequestMembers;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Names a job. */
public record JobKey(String tenant, String id) {

  public static final String KIND = "job";

  public static JobKey of(StreamId stream) {
    return new JobKey(stream.tenant(), stream.parts().get(0));
  }

  /** The job that a caller's id names. Refuses an id that no job could have. */
  public static JobKey named(Actor actor, String id) {
    if (!NameRules.isValid(id, FieldValues.MAX_ID_LENGTH)) {
      throw notFound();
    }
    return new JobKey(actor.tenant(), id);
  }

  /** The same idempotency key always gives its actor the same job, so it needs no receipt. */
  public static JobKey forCaller(Actor actor, @Nullable String key, Instant now) {
    if (key != null && !NameRules.isValid(key, ReceiptKey.MAX_KEY_LENGTH)) {
      throw RequestMembers.invalid("idempotencyKey", NameRules.rule(ReceiptKey.MAX_KEY_LENGTH));
    }
    return key == null
        ? new JobKey(actor.tenant(), TimeOrderedIds.next(now))
        : derived(actor.tenant(), actor.id(), key);
  }

  /** Every node gives a firing the same job in a tenant. */
  public static JobKey forFiring(String tenant, JobEvent.Firing firing) {
    return derived(tenant, Roles.SYSTEM, firing.key() + " " + firing.at());
  }

  /** A version 8 UUID from the SHA-256 of its parts. */
  private static JobKey derived(String tenant, String actor, String key) {
    var digest = ByteBuffer.wrap(Sha256.of(Json.bytes(List.of(tenant, actor, key))));
    long high = (digest.getLong() & ~0xf000L) | 0x8000;
    return new JobKey(tenant, new UUID(high, digest.getLong() >>> 2 | Long.MIN_VALUE).toString());
  }

  public StreamId stream() {
    return StreamId.of(KIND, tenant, id);
  }

  public static RefusedException notFound() {
    return ErrorCode.NOT_FOUND.refusal("There is no such job.");
  }
}
