package dev.docket.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import dev.docket.simulation.checker.History;
import dev.docket.simulation.checker.History.Entry;
import dev.docket.simulation.checker.HistoryChecker;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a seed stands for: nodes on new databases, and histories that run on them one after another.
 * It is ordinary threaded code, which runs the same under the scheduler and on real threads.
 */
final class World {
  private final Topology topology;
  private final Cluster cluster;
  private final Choices choices;
  private final CoverageCounts coverage;
  private final HistoryChecker checker = new HistoryChecker();
  private final MessageDigest trace = sha256();
  private final List<String> tenants = new ArrayList<>();

  /** By log, the last position that a history has covered. */
  private final Map<String, Long> checked = new HashMap<>();

  World(long seed, Topology topology, CoverageCounts coverage) {
    this.topology = topology;
    this.coverage = coverage;
    choices = new Choices(seed);
    cluster = new Cluster(choices.nextLong(), topology, coverage);
  }

  /**
   * Runs and checks histories, and returns a digest of every call, answer, delivery and link.
   *
   * @param always the features that each history has, beside its own
   * @param audited whether it ends with {@code verify} and {@code replay}
   */
  String run(int histories, Set<Feature> always, boolean audited) {
    try (cluster) {
      cluster.start();
      var setUp = new HistoryRun(cluster);
      setUp.insist(Workload.firstDeployment());
      check(setUp, List.of(), cluster.clock.instant());
      for (int history = 0; history < histories; history++) {
        Set<Feature> features = Feature.random(choices, history);
        features.addAll(always);
        if (topology.logs().size() == 1) {
          features.remove(Feature.MOVE);
        }
        runHistory(new Workload(choices, features, checker.program()));
      }
      if (audited) {
        new Inspector(setUp.healthyNode().docket).audit(tenants);
        coverage.count("worlds verified and replayed");
      }
    }
    return HexFormat.of().formatHex(trace.digest());
  }

  private void runHistory(Workload workload) {
    List<String> own = workload.tenants.stream().map(requests -> requests.tenant).toList();
    tenants.addAll(own);
    Instant began = cluster.clock.instant();
    var run = new HistoryRun(cluster);
    run.play(workload);
    coverage.add(check(run, own, began), workload.features);
    run.cleanUp();
  }

  private History check(HistoryRun run, List<String> own, Instant began) {
    Map<String, List<Entry>> logs = new Inspector(run.healthyNode().docket).readLogs(checked);
    var history =
        new History(
            own, began, cluster.clock.instant(), run.calls(), cluster.receiver.take(), logs);
    trace.update(Json.bytes(List.of(history.calls(), history.attempts())));
    logs.forEach(
        (log, entries) ->
            entries.forEach(
                entry -> {
                  trace.update(entry.link().getBytes(UTF_8));
                  checked.put(log, entry.position());
                }));
    checker.check(history);
    return history;
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException impossible) {
      throw new IllegalStateException(impossible);
    }
  }
}
