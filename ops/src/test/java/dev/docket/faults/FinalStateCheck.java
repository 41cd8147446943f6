package dev.docket.faults;

import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Checks, once the faults are over, that the servers hold everything that they acknowledged. */
record FinalStateCheck(List<ServerProcess> nodes, TransferLoad load, ErasureLoad erasures) {
  /** Returns what it found to be right, and throws at the first thing that is not. */
  List<String> run() {
    return List.of(load.summary(), balances(), acknowledgements(), erased(), verify(), replay());
  }

  static JsonNode require(boolean holds, String otherwise, JsonNode answer) {
    if (!holds) {
      throw new AssertionError(otherwise + ": " + answer);
    }
    return answer;
  }

  private String balances() {
    long[] expected = new long[LedgerRequests.ACCOUNTS];
    Arrays.fill(expected, LedgerRequests.OPENING_BALANCE);
    for (LedgerRequests.Transfer transfer : load.acknowledged().keySet()) {
      expected[transfer.from()] -= transfer.amount();
      expected[transfer.to()] += transfer.amount();
    }
    for (ServerProcess node : nodes) {
      JsonNode page = node.post("/query", LedgerRequests.BALANCES);
      require(
          Arrays.equals(LedgerRequests.balances(page), expected),
          "The balances should be " + Arrays.toString(expected),
          page);
    }
    return "On every server the total is unchanged, and each balance is the sum of its acknowledged transfers";
  }

  private String acknowledgements() {
    load.acknowledged().entrySet().parallelStream()
        .forEach(
            entry -> {
              ServerProcess node = nodes.get(entry.getKey().amount() % nodes.size());
              JsonNode record = node.post("/actions/execute", entry.getKey().request());
              require(
                  record.path("deduped").asBoolean()
                      && TransferLoad.Acknowledgement.of(record).equals(entry.getValue()),
                  entry + " was lost",
                  record);
            });
    return load.acknowledged().size()
        + " acknowledged transfers, sent again, each got its own record at its own position";
  }

  private String erased() {
    erasures.requireErasedFrom("The export", nodes.get(0).export());
    return erasures.summary();
  }

  private String verify() {
    JsonNode report = nodes.get(0).post("/admin/verify", "{}");
    require(report.path("ok").asBoolean(), "verify has findings", report);
    return "verify: " + report.path("position") + " events, no findings";
  }

  /** One record opened the accounts, and each transfer has one. */
  private String replay() {
    JsonNode report = nodes.get(0).post("/audit/replay", "{}");
    long records = load.acknowledged().size() + erasures.records() + 1;
    long erased = report.path("erased").asLong();
    require(
        report.path("identical").asLong() + erased == records,
        "replay should find " + records + " records, each identical or erased",
        report);
    return "replay: " + records + " records, " + erased + " erased and the rest identical";
  }
}
