package dev.docket.faults;

import dev.docket.internal.support.Threads;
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
final class TransferLoad implements AutoCloseable {
  private static final int CLIENTS = 6;
  private static final int IDLE_MS = 3_000;
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final List<ServerProcess> nodes;
  private final Map<LedgerRequests.Transfer, Acknowledgement> acknowledged =
      new ConcurrentHashMap<>();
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

  TransferLoad(List<ServerProcess> nodes) {
    this.nodes = nodes;
    for (int i = 0; i < CLIENTS; i++) {
      Thread client = Threads.named("client-" + i).newThread(this::run);
      client.setUncaughtExceptionHandler((thread, thrown) -> failure = thrown);
      threads.add(client);
    }
    threads.forEach(Thread::start);
  }

  Map<LedgerRequests.Transfer, Acknowledgement> acknowledged() {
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
    int enough = acknowledged.size() + 2 * CLIENTS;
    startPeakLoad();
    await("the load to peak", () -> acknowledged.size() >= enough);
    harm.run();
    flatOut = false;
  }

  /** As {@link #atPeak}. Returns how long a transfer that is sent straight afterwards takes. */
  Duration outageAfter(Runnable harm) {
    atPeak(harm);
    return Timings.of(() -> transfer(new Random()));
  }

  void peakLoadUntil(String what, BooleanSupplier condition) {
    startPeakLoad();
    await(what, condition);
    flatOut = false;
  }

  void awaitAcknowledgements() {
    int before = acknowledged.size();
    peakLoadUntil("service to resume", () -> acknowledged.size() > before);
  }

  private void startPeakLoad() {
    flatOut = true;
    threads.forEach(LockSupport::unpark);
  }

  private void await(String what, BooleanSupplier condition) {
    BoundedWait.await(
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
      transfer(random);
      if (random.nextInt(4) == 0) {
        read(random);
      }
      if (!flatOut) {
        BoundedWait.pause(random.nextInt(2 * IDLE_MS));
      }
    }
  }

  private void transfer(Random random) {
    var transfer = LedgerRequests.Transfer.random(random);
    JsonNode record = sendUntilAnswered("/actions/execute", transfer.request(), random);
    FinalStateCheck.require(
        record.path("status").asString().equals("committed"), "A transfer did not commit", record);
    landedUnanswered.add(record.path("deduped").asBoolean() ? 1 : 0);
    furthest.accumulateAndGet(record.path("position").asLong(), Math::max);
    acknowledged.put(transfer, Acknowledgement.of(record));
  }

  private void read(Random random) {
    long known = furthest.get();
    JsonNode page = sendUntilAnswered("/query", LedgerRequests.BALANCES, random);
    FinalStateCheck.require(LedgerRequests.isWhole(page), "A read saw part of a transfer", page);
    FinalStateCheck.require(
        page.path("position").asLong() >= known, "A read went back before position " + known, page);
    furthest.accumulateAndGet(page.path("position").asLong(), Math::max);
    reads.increment();
  }

  JsonNode sendUntilAnswered(String path, String body, Random random) {
    long deadline = System.nanoTime() + BoundedWait.LIMIT.multipliedBy(2).toNanos();
    while (System.nanoTime() - deadline < 0) {
      ServerProcess node = nodes.get(random.nextInt(nodes.size()));
      if (node.isServing()) {
        JsonNode answer = node.tryPost(path, body, TIMEOUT).orElse(null);
        if (answer == null) {
          unanswered.increment();
        } else if (answer.at("/error/code").asString("").equals("STORE_UNAVAILABLE")) {
          unavailable.increment();
        } else {
          return FinalStateCheck.require(!answer.has("error"), path + " was refused", answer);
        }
      }
      BoundedWait.pause(100);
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
