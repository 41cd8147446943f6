package dev.docket.internal.action.execution;

import static java.util.Objects.requireNonNullElse;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.inbound.ReceiveMessage;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.json.Json;
import java.util.Collections;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/**
 * Bounds the bytes that each actor's refusals add to the log, by a token bucket. Only the writer's
 * thread uses it.
 */
final class RefusalQuota {
  /** A refusal up to this size is stored whole for as long as the bucket holds its bytes. */
  static final int SMALL_BYTES = 16 << 10;

  /** A refusal past this size is never stored whole. */
  static final int LARGE_BYTES = 256 << 10;

  /**
   * A refusal between the two sizes is stored whole only while the bucket stays within 1/PARTS of
   * full.
   */
  private static final int PARTS = 16;

  /** What the log keeps of two events beside their payloads. */
  private static final int OVERHEAD_BYTES = 512;

  private static final int MAX_ACTORS = 20_000;
  private static final Allowance WITH_ROLE = new Allowance(64 << 20, 16 << 10);
  private static final Allowance WITHOUT_ROLE = new Allowance(4 << 20, 1 << 10);

  private record Allowance(long bytes, long bytesPerSecond) {}

  private record Key(String tenant, String actor, Allowance allowance) {}

  private final Cache<Key, Bucket> buckets = Caffeine.newBuilder().maximumSize(MAX_ACTORS).build();
  private final LongSupplier nanoTime;

  RefusalQuota(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /**
   * What to store of an attempt that ended in an error. Throws {@code OVERLOADED} if there is no
   * room even for an outline, unless the attempt committed something or is Docket's own.
   */
  Attempt fit(Attempt whole, List<String> programRoles, Supplier<Attempt> abridge) {
    Actor actor = whole.seed().actor();
    long bytes = bytes(whole);
    // Whoever has seen a signed message can send it again, so its refusals are bounded too.
    boolean fromOutside =
        requireNonNullElse(whole.seed().source(), "").startsWith(ReceiveMessage.SOURCE);
    if (actor.claimsSystem() && !fromOutside) {
      return bytes <= LARGE_BYTES ? whole : abridge.get();
    }
    boolean committed = !whole.journal().results().isEmpty();
    Allowance allowance =
        Collections.disjoint(programRoles, actor.roles()) ? WITHOUT_ROLE : WITH_ROLE;
    Bucket bucket =
        buckets.get(new Key(actor.tenant(), actor.id(), allowance), key -> new Bucket(allowance));
    if (bytes <= SMALL_BYTES
        ? committed || bucket.take(bytes, 0)
        : bytes <= LARGE_BYTES && bucket.take(bytes, allowance.bytes() / PARTS * (PARTS - 1))) {
      return whole;
    }
    if (committed || bytes > SMALL_BYTES) {
      Attempt abridged = abridge.get();
      if (committed || bucket.take(bytes(abridged), 0)) {
        return abridged;
      }
    }
    throw ErrorCode.OVERLOADED.refusal(
        "Too many of your requests have been refused for this one to be recorded. Nothing was written. Send it again later.");
  }

  private static long bytes(Attempt attempt) {
    return (long) OVERHEAD_BYTES
        + Json.bytes(attempt.seed()).length
        + Json.bytes(attempt.journal()).length;
  }

  private final class Bucket {
    private final Allowance allowance;
    private double bytes;
    private long filledNanos = nanoTime.getAsLong();

    Bucket(Allowance allowance) {
      this.allowance = allowance;
      this.bytes = (double) allowance.bytes();
    }

    boolean take(long wanted, long reserve) {
      long now = nanoTime.getAsLong();
      double earned = (now - filledNanos) / 1e9 * (double) allowance.bytesPerSecond();
      bytes = Math.min((double) allowance.bytes(), bytes + earned);
      filledNanos = now;
      if (bytes < (double) (wanted + reserve)) {
        return false;
      }
      bytes -= (double) wanted;
      return true;
    }
  }
}
