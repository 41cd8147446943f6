package dev.docket.faults;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Erases one customer again and again, under a new name each time, while transfers copy it. */
final class ErasureLoad {
  private static final int SUBJECT = 0;

  private final TransferLoad load;
  private final Random random = new Random();
  private final List<String> names = new ArrayList<>(List.of(LedgerRequests.openingName(SUBJECT)));
  private long lastMs;
  private int cutShort;

  ErasureLoad(TransferLoad load) {
    this.load = load;
  }

  /** Erases with no fault, to learn how long that takes. */
  void rehearse() {
    String erase = rename();
    long began = System.nanoTime();
    commit(erase);
    lastMs = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
  }

  /** Has a server erase, injects the fault meanwhile, and repeats the request after recovery. */
  void interrupt(ServerProcess node, Runnable harm, Runnable recovery) {
    rehearse();
    String erase = rename();
    var answer =
        CompletableFuture.supplyAsync(
            () -> node.tryPost("/actions/execute", erase, BoundedWait.LIMIT),
            task -> new Thread(task).start());
    BoundedWait.pause(random.nextLong(lastMs + 1));
    harm.run();
    recovery.run();
    boolean answered = answer.join().filter(record -> record.has("recordId")).isPresent();
    if (commit(erase).path("deduped").asBoolean() && !answered) {
      cutShort++;
    }
  }

  /** Each erasure has a record, and so has the change of name before it. */
  int records() {
    return 2 * (names.size() - 1);
  }

  /** Checks a copy of all that is stored. */
  void requireErasedFrom(String what, String contents) {
    if (records() > 0 && names.stream().anyMatch(contents::contains)) {
      throw new AssertionError(what + " holds an erased name");
    }
    if (!IntStream.range(SUBJECT + 1, LedgerRequests.ACCOUNTS)
        .mapToObj(LedgerRequests::openingName)
        .allMatch(contents::contains)) {
      throw new AssertionError(what + " lacks a name that nobody erased");
    }
  }

  String summary() {
    return "%d erasures left no name and took no other; %d had committed and lost their answer to a kill"
        .formatted(names.size() - 1, cutShort);
  }

  /** Returns the request that erases the new name. */
  private String rename() {
    String name = "Customer " + UUID.randomUUID();
    names.add(name);
    commit(LedgerRequests.forCustomer("update", SUBJECT, Map.of("name", name)));
    load.atPeak(() -> {});
    return LedgerRequests.forCustomer("erase", SUBJECT, Map.of());
  }

  private JsonNode commit(String request) {
    JsonNode record = load.sendUntilAnswered("/actions/execute", request, random);
    return FinalStateCheck.require(
        record.path("status").asString().equals("committed"), "A request did not commit", record);
  }
}
