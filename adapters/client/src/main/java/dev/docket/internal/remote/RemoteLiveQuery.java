package dev.docket.internal.remote;

import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;
import dev.docket.query.QueryRecord;
import dev.docket.query.WatchQuery;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A live query on the server. It outlasts its token and its node, since each new connection starts
 * with the present answer, which is passed on only if it is news.
 */
final class RemoteLiveQuery implements WatchQuery.Subscription {
  private static final long LISTENER_PAUSE_MS = 250;

  private final HttpTransport transport;
  private final HttpCall call;
  private QueryRecord last;
  private volatile @Nullable ServerSentEventReader reader;
  private volatile boolean closed;

  RemoteLiveQuery(HttpTransport transport, HttpCall call, QueryRecord first) {
    this.transport = transport;
    this.call = call;
    last = first;
  }

  @Override
  public void start(WatchQuery.Listener listener) {
    if (reader != null) {
      throw new IllegalStateException("The subscription has been started");
    }
    var events =
        new ServerSentEventReader.Listener() {
          @Override
          public HttpCall call() {
            return call;
          }

          @Override
          public void onEvent(Map<String, String> fields) throws InterruptedException {
            if (fields.containsKey("data")) {
              take(Json.parse(fields.get("data")), listener);
            }
          }
        };
    var started = new ServerSentEventReader(transport, events, failure -> end(listener, failure));
    reader = started;
    if (!closed) {
      started.connect();
      started.start();
    }
  }

  private void take(JsonNode data, WatchQuery.Listener listener) throws InterruptedException {
    if (data.has("error")) {
      Problem problem = Responses.MAPPER.treeToValue(data.path("error"), Problem.class);
      if (!problem.retryable()) {
        throw new RefusedException(problem);
      }
      return;
    }
    QueryRecord answer = Responses.MAPPER.treeToValue(data, QueryRecord.class);
    while (!closed && !content(answer).equals(content(last))) {
      try {
        listener.onAnswer(answer).get();
        last = answer;
      } catch (ExecutionException unwanted) {
        close();
      } catch (RefusedException refused) {
        if (!refused.problem().retryable()) {
          throw refused;
        }
        Thread.sleep(LISTENER_PAUSE_MS);
      }
    }
  }

  private static List<?> content(QueryRecord answer) {
    return List.of(
        answer.revision(),
        answer.fields(),
        answer.rows(),
        answer.total(),
        answer.page().next() == null);
  }

  private static void end(WatchQuery.Listener listener, RuntimeException failure) {
    listener.onEnd(
        failure instanceof RefusedException refused
            ? refused.problem()
            : ErrorCode.INTERNAL_ERROR.problem(
                "The live query ended with a " + failure.getClass().getName() + "."));
  }

  @Override
  public void close() {
    closed = true;
    ServerSentEventReader started = reader;
    if (started != null) {
      started.close();
    }
  }
}
