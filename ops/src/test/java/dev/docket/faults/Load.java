package dev.docket.faults;

import dev.docket.writer.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;

/**
 * Clients that send transfers to any server, retry each under its idempotency key until it is
 * answered, and read the balances in between. They idle between faults and run at full speed during
 * each one.
 */
final class Load implements AutoCloseable {
  private static final int CLIENTS = 6;
  private static final int IDLE_MS = 500;
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final List<Node> nodes;
  private final Map<Ledger.Transfer, Acknowledgement> acknowledged = new ConcurrentHashMap<>();
  private final AtomicLong furthest = new AtomicLong();
  private final LongAdder unanswered = new LongAdder();
  private final LongAdder unavailable = new LongAdder();
  private final LongAdder landedUnanswered = new LongAdder();
  private final LongAdder reads = new LongAdder();
  private final List<Thread> threads = new ArrayList<>();
  private volatile Throwable failure;
  private volatile boolean flatOut;
  private volatile boolean closed;

  record Acknowledgement(String recordId, long position) {
    static Acknowledgement of(JsonNode record) {
      return new Acknowledgement(
          record.path("recordId").asString(), record.path("position").asLong());
    }
  }

  Load(List<Node> nodes) {
    this.nodes = nodes;
    for (int i = 0; i < CLIENTS; i++) {
      Thread client = Threads.named("client-" + i).newThread(this::run);
      client.setUncaughtExceptionHandler((thread, thrown) -> failure = thrown);
      threads.add(client);
    }
    threads.forEach(Thread::start);
  }

  Map<Ledger.Transfer, Acknowledgement> acknowledged() {
    return acknowledged;
  }

  long unavailable() {
    return unavailable.sum();
  }

  String summary() {
    return "%d requests went unanswered and %d got STORE_UNAVAILABLE; %d transfers had committed although their answer was lost; %d reads were whole and current"
        .formatted(unanswered.sum(), unavailable.sum(), landedUnanswered.sum(), reads.sum());
  }

  /** Injects the fault while every client has a request in flight. */
  void atPeak(Runnable harm) {
    int enough = acknowledged.size() + 3 * CLIENTS;
    goFlatOut();
    await("the load to peak", () -> acknowledged.size() >= enough);
    harm.run();
    flatOut = false;
  }

  void flatOutUntil(String what, BooleanSupplier condition) {
    goFlatOut();
    await(what, condition);
    flatOut = false;
  }

  void awaitAcknowledgements() {
    int before = acknowledged.size();
    flatOutUntil("service to resume", () -> acknowledged.size() > before);
  }

  private void goFlatOut() {
    flatOut = true;
    threads.forEach(LockSupport::unpark);
  }

  private void await(String what, BooleanSupplier condition) {
    Patience.await(
        what,
        () -> {
          if (failure != null) {
            throw new AssertionError(failure.getMessage(), failure);
          }
          return condition.getAsBoolean();
        });
  }

  private void run() {
    var random = new Random();
    while (!closed) {
      var transfer = Ledger.Transfer.random(random);
      JsonNode record = insist("/actions/execute", transfer.request(), random);
      Audit.require(
          record.path("status").asString().equals("committed"),
          "A transfer did not commit",
          record);
      landedUnanswered.add(record.path("deduped").asBoolean() ? 1 : 0);
      furthest.accumulateAndGet(record.path("position").asLong(), Math::max);
      acknowledged.put(transfer, Acknowledgement.of(record));
      if (random.nextInt(4) == 0) {
        read(random);
      }
      if (!flatOut) {
        Patience.pause(random.nextInt(2 * IDLE_MS));
      }
    }
  }

  private void read(Random random) {
    long known = furthest.get();
    JsonNode page = insist("/query", Ledger.BALANCES, random);
    Audit.require(Ledger.isWhole(page), "A read saw part of a transfer", page);
    Audit.require(
        page.path("position").asLong() >= known, "A read went back before position " + known, page);
    furthest.accumulateAndGet(page.path("position").asLong(), Math::max);
    reads.increment();
  }

  private JsonNode insist(String path, String body, Random random) {
    long deadline = System.nanoTime() + Patience.LIMIT.multipliedBy(2).toNanos();
    while (System.nanoTime() - deadline < 0) {
      Node node = nodes.get(random.nextInt(nodes.size()));
      if (node.isServing()) {
        JsonNode answer = node.tryPost(path, body, TIMEOUT).orElse(null);
        if (answer == null) {
          unanswered.increment();
        } else if (answer.at("/error/code").asString("").equals("STORE_UNAVAILABLE")) {
          unavailable.increment();
        } else {
          return Audit.require(!answer.has("error"), path + " was refused", answer);
        }
      }
      Patience.pause(100);
    }
    throw new AssertionError(path + " was never answered");
  }

  /** Lets each client finish its transfer, so that the outcome of every one is known. */
  @Override
  public void close() {
    closed = true;
    await("the clients to finish", () -> threads.stream().noneMatch(Thread::isAlive));
  }
}
