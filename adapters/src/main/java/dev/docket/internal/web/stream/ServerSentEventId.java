package dev.docket.internal.web.stream;

import dev.docket.effect.ReadBroadcasts;
import dev.docket.error.ErrorCode;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A server-sent event's id: a log position, and the hash link that identifies its entry. */
public record ServerSentEventId(long position, @Nullable String link) {
  public static final String HEADER = "Last-Event-ID";
  private static final Pattern FORM = Pattern.compile("([0-9]{1,18})(?:-([0-9a-f]{16}))?");

  public static ServerSentEventId parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          HEADER + " must be the id of an event from this stream.");
    }
    return new ServerSentEventId(Long.parseLong(parts.group(1)), parts.group(2));
  }

  public static ServerSentEventId endOf(ReadBroadcasts.Page page) {
    return new ServerSentEventId(page.position(), page.link());
  }

  String text() {
    return link == null ? Long.toString(position) : position + "-" + link;
  }
}
