package dev.docket.internal.projection.migration;

import dev.docket.deployment.GetDeploymentProgress;
import dev.docket.internal.projection.engine.ProgressListener;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** How far one log has come in each stage of a deployment. Any thread may read it. */
final class StageProgress {
  private static final List<String> STAGES =
      List.of("projecting", "comparing", "migrating", "checking", "recording", "switching");

  private final Map<String, GetDeploymentProgress.Result> reached = new ConcurrentHashMap<>();
  private volatile int stage;

  ProgressListener begin(String name) {
    int index = STAGES.indexOf(name);
    return (done, total) -> {
      reached.put(name, new GetDeploymentProgress.Result(name, done, total));
      stage = index;
    };
  }

  /** The stage of the log that has come least far, with the sums of all logs in that stage. */
  static GetDeploymentProgress.Result of(List<StageProgress> logs) {
    String name = STAGES.get(logs.stream().mapToInt(log -> log.stage).min().orElse(0));
    return logs.stream()
        .flatMap(log -> Stream.ofNullable(log.reached.get(name)))
        .reduce(
            (one, other) ->
                new GetDeploymentProgress.Result(
                    name, one.done() + other.done(), one.total() + other.total()))
        .orElse(GetDeploymentProgress.Result.IDLE);
  }
}
