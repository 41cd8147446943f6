package dev.docket.internal.log.proof;

import static java.util.Objects.requireNonNullElse;

import dev.docket.internal.json.Json;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Finding;
import dev.docket.proof.Verification;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Divides a checkpoint among several logs, and joins their verifications. */
public final class SeveralLogs {

  public static final String MAIN = "main";

  private SeveralLogs() {}

  /** Null for a log that was added after the checkpoint. */
  public static @Nullable Checkpoint checkpointOf(String log, @Nullable Checkpoint all) {
    return all == null || log.equals(MAIN) ? all : all.logs().get(log);
  }

  /** A finding for each log that the checkpoint covers and that is not among these. */
  public static List<Finding> missing(@Nullable Checkpoint checkpoint, Collection<String> logs) {
    return checkpoint == null
        ? List.of()
        : checkpoint.logs().keySet().stream()
            .filter(log -> !logs.contains(log))
            .map(
                log ->
                    Finding.of(
                        Finding.Kind.CHECKPOINT,
                        "The checkpoint covers the log " + Json.text(log) + ", which is missing."))
            .toList();
  }

  /**
   * One log with no other finding stays as it is.
   *
   * @param between the findings that belong to no one log
   */
  public static Verification join(Map<String, Verification> each, List<Finding> between) {
    Verification first = each.getOrDefault(MAIN, each.values().iterator().next());
    if (each.size() == 1 && each.containsKey(MAIN) && between.isEmpty()) {
      return first;
    }
    List<Finding> findings = new ArrayList<>();
    each.forEach(
        (log, own) -> {
          for (Finding found : own.findings()) {
            String message = "In the log " + log + ": " + found.message();
            findings.add(new Finding(found.kind(), found.position(), found.line(), message));
          }
        });
    findings.addAll(between);
    return new Verification(
        findings.isEmpty(),
        first.position(),
        first.link(),
        sum(each, Verification::documents),
        sum(each, Verification::snapshots),
        first.redactions() == null
            ? null
            : sum(each, own -> requireNonNullElse(own.redactions(), 0L)),
        each.values().stream().flatMap(own -> own.projections().stream()).distinct().toList(),
        findings,
        each,
        sum(each, Verification::events));
  }

  /** Each log's own result, whether there is one or several. */
  public static Map<String, Verification> split(Verification all) {
    return all.logs().isEmpty() ? Map.of(MAIN, all) : all.logs();
  }

  private static long sum(Map<String, Verification> each, ToLongFunction<Verification> count) {
    return each.values().stream().mapToLong(count).sum();
  }
}
