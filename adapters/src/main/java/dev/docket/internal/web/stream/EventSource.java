package dev.docket.internal.web.stream;

import dev.docket.internal.json.Json;

/** What a {@link ServerSentEventStream} sends. */
public interface EventSource {
  /** Starts to wake the stream when there is something to send. It may refuse. */
  void open(ServerSentEventStream stream);

  /**
   * The text to send now, which may be empty. It is called when the stream has been woken and all
   * earlier text is written, by one thread at a time.
   *
   * @param heartbeat whether to send something even if there is no event
   */
  String next(ServerSentEventStream stream, boolean heartbeat);

  /** It may be called more than once. */
  void close();

  static String event(String name, Object data) {
    return "event: " + name + "\ndata: " + Json.text(data) + "\n\n";
  }
}
