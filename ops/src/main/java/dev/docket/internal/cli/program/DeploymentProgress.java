package dev.docket.internal.cli.program;

import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.Threads;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Shows the stages of a running deployment on standard error, by asking for them now and then. */
final class DeploymentProgress implements AutoCloseable {
  private static final long INTERVAL_MS = 1_000;

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(Threads.named("docket-progress"));
  private final Terminal terminal;
  private final Function<ObjectNode, JsonNode> endpoint;
  private @Nullable String stage;
  private @Nullable ProgressBar bar;

  DeploymentProgress(Terminal terminal, Function<ObjectNode, JsonNode> endpoint) {
    this.terminal = terminal;
    this.endpoint = endpoint;
  }

  /** Sends a request, and shows the progress until it is answered. */
  @SuppressWarnings("FutureReturnValueIgnored") // If a question fails, the answer says why.
  JsonNode follow(ObjectNode request) {
    ObjectNode question = ServerClient.rpcRequest("progress", Json.object());
    timer.scheduleWithFixedDelay(
        () -> show(endpoint.apply(question).path("result")),
        INTERVAL_MS,
        INTERVAL_MS,
        TimeUnit.MILLISECONDS);
    return endpoint.apply(request);
  }

  private synchronized void show(JsonNode progress) {
    String now = progress.path("stage").stringValue(null);
    if (now != null && !now.equals(stage)) {
      closeBar();
      stage = now;
      terminal.note("Stage: " + now);
      bar = terminal.progress(now);
    }
    if (now != null && bar != null) {
      bar.reached(progress.path("done").asLong(), progress.path("total").asLong());
    }
  }

  private synchronized void closeBar() {
    if (bar != null) {
      bar.close();
    }
  }

  @Override
  public void close() {
    Threads.drain(timer);
    closeBar();
  }
}
