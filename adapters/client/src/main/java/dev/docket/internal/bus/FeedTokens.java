package dev.docket.internal.bus;

import dev.docket.subscription.LogToken;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.axonframework.eventhandling.TrackingToken;

/**
 * A domain event's {@link LogToken} as text. Its link is empty if the processor's token is a plain
 * position.
 */
public final class FeedTokens {
  /** The low bits of a token's index, which hold the event's number among its journal's. */
  public static final int INDEX_BITS = 24;

  private static final Pattern TEXT =
      Pattern.compile("([0-9]{1,18})-([0-9a-f]{16}|)-(-?[0-9]{1,18})");

  private FeedTokens() {}

  public static String text(TrackingToken token) {
    return token instanceof LogToken linked
        ? linked.getGlobalIndex() + "-" + linked.getLink() + "-" + linked.getTimeMicros()
        : Math.max(0, token.position().orElse(0)) + "--0";
  }

  public static Optional<LogToken> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? Optional.of(
            new LogToken(
                Long.parseLong(parts.group(1)), parts.group(2), Long.parseLong(parts.group(3))))
        : Optional.empty();
  }
}
