package dev.docket.faults;

import dev.docket.simulation.Choices;
import dev.docket.simulation.TenantRequests;
import dev.docket.simulation.checker.History.Call;
import dev.docket.simulation.checker.History.Kind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** The clients of one new tenant. They send the simulation's requests until they are closed. */
final class TenantLoad implements AutoCloseable {
  /** Enough that some are left to write while others wait for a frozen node or an erasure. */
  private static final int CLIENTS = 8;

  private static final int MAX_PAUSE_MS = 800;
  private static final int RETRY_MS = 200;

  private final HistoryRecorder recorder;
  private final Choices choices;
  private final TenantRequests requests;
  private final List<CompletableFuture<Void>> clients;
  private final AtomicBoolean erased = new AtomicBoolean();
  private volatile boolean closed;
  private int writes;
  private int sent;
  private final List<String> failed = new ArrayList<>();
  private long lastWriteNanos;
  private long longestGapNanos;

  /** What the clients saw since the last time. A request failed if it has to be sent again. */
  record Figures(Duration longestWithoutWrite, int sent, List<String> failed) {}

  TenantLoad(HistoryRecorder recorder, Choices choices) {
    this.recorder = recorder;
    this.choices = choices;
    synchronized (choices) {
      requests = new TenantRequests(choices);
    }
    send(Kind.EXECUTE, opening());
    clients =
        Stream.generate(
                () -> CompletableFuture.runAsync(this::run, task -> new Thread(task).start()))
            .limit(CLIENTS)
            .toList();
  }

  String tenant() {
    return requests.tenant;
  }

  void awaitWrites(int more) {
    int wanted = writes() + more;
    BoundedWait.await(
        tenant() + "'s writes",
        () -> {
          clients.forEach(client -> client.getNow(null));
          return writes() >= wanted;
        });
  }

  synchronized Figures takeFigures() {
    var figures = new Figures(Duration.ofNanos(longestGapNanos), sent, List.copyOf(failed));
    longestGapNanos = 0;
    sent = 0;
    failed.clear();
    return figures;
  }

  private synchronized int writes() {
    return writes;
  }

  private void run() {
    while (!closed) {
      int roll = choices.nextInt(100);
      if (roll < 20) {
        send(Kind.QUERY, TenantRequests.query(roll < 5 ? "m.pool" : "m.account"));
      } else {
        send(Kind.EXECUTE, action(roll));
      }
      BoundedWait.pause(choices.nextInt(MAX_PAUSE_MS));
    }
  }

  private ObjectNode opening() {
    synchronized (choices) {
      return requests.opening();
    }
  }

  private ObjectNode action(int roll) {
    synchronized (choices) {
      return roll == 20 && !erased.getAndSet(true)
          ? requests.erasure()
          : roll < 26
              ? requests.signing()
              : requests.execution(roll < 45 ? TenantRequests.WITH_EFFECTS : TenantRequests.PLAIN);
    }
  }

  /** A request with a key is sent again until it is answered. */
  private void send(Kind kind, ObjectNode request) {
    BoundedWait.await(
        "an answer to " + request,
        () -> {
          boolean answered = note(recorder.send(kind, tenant(), request));
          BoundedWait.pause(answered ? 0 : RETRY_MS);
          return answered || !request.has("idempotencyKey");
        });
  }

  private synchronized boolean note(Call call) {
    boolean answered = !call.inDoubt() && !call.isTurnedAway();
    sent++;
    if (!answered) {
      failed.add(call.answer().path("refused").asString());
    }
    if (call.answer().has("recordId") && !call.answer().path("deduped").asBoolean(false)) {
      long now = System.nanoTime();
      longestGapNanos = writes++ == 0 ? 0 : Math.max(longestGapNanos, now - lastWriteNanos);
      lastWriteNanos = now;
    }
    return answered;
  }

  @Override
  public void close() {
    closed = true;
    clients.forEach(CompletableFuture::join);
  }
}
