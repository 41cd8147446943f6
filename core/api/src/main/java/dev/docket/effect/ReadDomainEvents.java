package dev.docket.effect;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The domain events of the actor's tenant, in the order of their commits, for a subscriber or an
 * auditor. If the log has lost the token's place, as in a failover, the answer is {@code
 * NOT_FOUND}.
 *
 * @param after an entry's or a page's token, {@link #NOW}, or an instant in ISO 8601, whose events
 *     are included. Null is the start of the log
 * @param limit 0 gives only the token of {@code after}
 */
public record ReadDomainEvents(Actor actor, @Nullable String after, int limit)
    implements Query<ReadDomainEvents.Page> {
  public static final String NOW = "now";
  public static final int DEFAULT_LIMIT = 100;
  public static final int MAX_LIMIT = 1_000;

  /**
   * {@code more} says that reading on from {@code token} may find more at once, even if this page
   * is empty.
   */
  public record Page(List<Entry> entries, String token, boolean more) {}

  /**
   * One event.
   *
   * @param eventId the same each time that it is read, and no other event's
   * @param correlationId of its record
   */
  public record Entry(
      String token,
      String eventId,
      Instant at,
      String correlationId,
      @Nullable String traceparent,
      DomainEvent event) {}
}
