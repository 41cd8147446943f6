package dev.docket.effect;

import dev.docket.api.Query;
import dev.docket.identity.Actor;
import dev.docket.value.Values;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code realtime@1} has published that the actor may see, oldest first.
 *
 * @param after a broadcast's or a page's position; null for the present, which gives an empty page
 *     to go on from
 * @param channel null for all
 * @param link the one that came with {@code after}. If the log has lost that place, as in a
 *     failover, the answer is {@code NOT_FOUND}. Without it only a shorter log is noticed
 */
public record ReadBroadcasts(
    Actor actor, @Nullable Long after, @Nullable String channel, @Nullable String link)
    implements Query<ReadBroadcasts.Page> {
  public ReadBroadcasts(Actor actor, @Nullable Long after, @Nullable String channel) {
    this(actor, after, channel, null);
  }

  /** {@code more} says that reading on from {@code position} may find more at once. */
  public record Page(List<Broadcast> broadcasts, long position, String link, boolean more) {}

  /** One published effect. Its channel is its target, or else its name. */
  public record Broadcast(
      long position,
      String link,
      String effectId,
      String name,
      String channel,
      Instant at,
      Values data) {}
}
