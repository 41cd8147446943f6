package dev.docket.internal.assembly;

import static java.util.Objects.requireNonNull;

import dev.docket.error.ErrorCode;
import dev.docket.internal.bulk.ScheduleFirings;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.log.StreamId;
import dev.docket.internal.log.proof.CheckpointSignatures;
import dev.docket.internal.log.proof.ExportWriter;
import dev.docket.internal.log.proof.HandOverCheck;
import dev.docket.internal.log.proof.SeveralLogs;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.LogVerifier;
import dev.docket.internal.store.StoredLog;
import dev.docket.internal.store.erasure.ErasureList;
import dev.docket.internal.tenancy.Holding;
import dev.docket.maintenance.ListErasures;
import dev.docket.port.EvidenceStore;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Finding;
import dev.docket.proof.Verification;
import dev.docket.runtime.CheckpointKey;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Verifies, signs and exports some logs as one.
 *
 * @param logs with {@code main} first, if it is among them
 * @param whole whether these are all of a Docket's logs
 * @param evidence null where each log's own database holds documents and files
 */
record MaintainedLogs(List<MaintainedLog> logs, boolean whole, @Nullable EvidenceStore evidence) {

  private static final int MAX_CUTS = 5;

  /** The kinds of stream with no tenant whose events need no counterpart in another log. */
  private static final Set<String> INDEPENDENT =
      Set.of(ScheduleFirings.KIND, "placement", "holding");

  /** The checkpoint's signature is the caller's to check. */
  Verification verify(@Nullable Checkpoint checkpoint, ProgressListener progress) {
    Map<String, Verification> each = new LinkedHashMap<>();
    for (MaintainedLog log : logs) {
      Checkpoint own =
          logs.size() == 1 && checkpoint != null && checkpoint.logs().isEmpty()
              ? checkpoint
              : SeveralLogs.checkpointOf(log.name(), checkpoint);
      each.put(
          log.name(),
          new LogVerifier(
                  log.store(),
                  InstalledReadModels.SYNCHRONOUS,
                  log.asyncModels(),
                  evidence,
                  share(log, progress))
              .verify(own));
    }
    List<Finding> between = new ArrayList<>();
    if (whole) {
      between.addAll(SeveralLogs.missing(checkpoint, each.keySet()));
    }
    if (whole && each.values().stream().allMatch(Verification::ok)) {
      List<Finding> found = disagreements();
      if (!found.isEmpty()) { // A move between the reads of two logs makes them disagree once.
        found.retainAll(disagreements());
      }
      between.addAll(found);
    }
    return SeveralLogs.join(each, between);
  }

  private List<Finding> disagreements() {
    var handOvers = new HandOverCheck();
    Map<String, MaintainedLog> byName = new HashMap<>();
    for (MaintainedLog log : logs) {
      byName.put(log.name(), log);
      log.entries(HandOverCheck.TYPES).forEach(entry -> handOvers.accept(log.name(), entry));
    }
    List<Finding> found = new ArrayList<>(logs.size() == 1 ? List.of() : heldTwice());
    found.addAll(
        handOvers.findings(
            (name, anchor) ->
                requireNonNull(byName.get(name)).link(anchor.position()).equals(anchor.link())));
    return found;
  }

  private List<Finding> heldTwice() {
    Map<String, List<String>> twice = holders();
    twice.values().removeIf(holders -> holders.size() == 1);
    return twice.entrySet().stream()
        .map(
            held ->
                Finding.of(
                    Finding.Kind.ENTRY,
                    "The logs %s each hold the tenant %s. One was restored to before the tenant's move."
                        .formatted(
                            String.join(" and ", held.getValue()), Json.text(held.getKey()))))
        .toList();
  }

  private Map<String, List<String>> holders() {
    Map<String, List<String>> holders = new TreeMap<>();
    for (MaintainedLog log : logs) {
      Set<String> held = new HashSet<>();
      for (LoggedEvent event : log.events(Holding.Held.class, Holding.Released.class)) {
        String tenant = event.stream().parts().get(0);
        var unused =
            event.payload() instanceof Holding.Held ? held.add(tenant) : held.remove(tenant);
      }
      held.forEach(
          tenant -> holders.computeIfAbsent(tenant, key -> new ArrayList<>()).add(log.name()));
    }
    return holders;
  }

  /** A listener for one log's part of a job that takes the logs in turn. */
  ProgressListener share(MaintainedLog log, ProgressListener progress) {
    if (logs.size() == 1) {
      return progress;
    }
    List<Long> heads = heads();
    long before = sum(heads.subList(0, logs.indexOf(log)));
    long after = sum(heads.subList(logs.indexOf(log) + 1, logs.size()));
    return (position, head) -> progress.reached(before + position, before + head + after);
  }

  long events() {
    return sum(heads());
  }

  Checkpoint checkpoint(CheckpointKey key, Clock clock) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
    Map<String, Checkpoint> each = new LinkedHashMap<>();
    for (MaintainedLog log : logs) {
      long position = log.head().getAsLong();
      each.put(
          log.name(), CheckpointSignatures.sign(position, log.link(position), now, key.keyPair()));
    }
    Checkpoint first = requireNonNull(each.remove(logs.get(0).name()));
    return each.isEmpty() ? first : first.withLogs(each);
  }

  /** A tenant's erasures are in two logs while it moves, and are listed once. */
  ListErasures.Answer erasures() {
    List<ListErasures.Answer> each =
        logs.stream()
            .map(log -> log.store().runJob(job -> ErasureList.of(job, new ProgramCache())))
            .toList();
    return new ListErasures.Answer(
        each.get(0).personal(),
        each.stream()
            .flatMap(own -> own.erasures().stream())
            .distinct()
            .sorted(Comparator.comparing(ListErasures.Erasure::at))
            .toList(),
        each.stream().flatMap(own -> own.removedTenants().stream()).distinct().toList());
  }

  /** {@code main} comes last, so that an import which is cut short leaves no Docket that starts. */
  void export(OutputStream out) {
    List<Long> cut = logs.size() == 1 ? heads() : consistentCut();
    if (logs.size() > 1) {
      List<String> names = new ArrayList<>(logs.stream().map(MaintainedLog::name).toList());
      Collections.rotate(names, -1);
      ExportWriter.listLogs(out, names, sum(cut));
    }
    for (int turn = 1; turn <= logs.size(); turn++) {
      long upTo = cut.get(turn % logs.size());
      logs.get(turn % logs.size())
          .store()
          .runJob(
              job -> {
                new StoredLog(job, evidence).export(upTo, out);
                return upTo;
              });
    }
  }

  void exportTenant(String tenant, OutputStream out) {
    List<String> holding =
        logs.size() == 1 ? List.of(logs.get(0).name()) : holders().getOrDefault(tenant, List.of());
    logs.stream()
        .filter(log -> holding.contains(log.name()))
        .findFirst()
        .orElseThrow(
            () -> ErrorCode.NOT_FOUND.refusal("No log holds the tenant " + Json.text(tenant) + "."))
        .exportTenant(tenant, evidence, out);
  }

  /**
   * A position in each log, such that no deployment or move took a step while they were read. The
   * logs up to there are as a kill of every node could have left them.
   */
  private List<Long> consistentCut() {
    for (int tries = 0; tries < MAX_CUTS; tries++) {
      List<Long> before = heads();
      List<Long> cut = heads();
      if (IntStream.range(0, logs.size())
          .noneMatch(i -> hasSharedStep(logs.get(i), before.get(i)))) {
        return cut;
      }
    }
    throw ErrorCode.OVERLOADED.refusal(
        "A deployment or a tenant's move is under way. Export again when it has finished.");
  }

  private static boolean hasSharedStep(MaintainedLog log, long after) {
    var found = new AtomicBoolean();
    return log.store()
        .runJob(
            job -> {
              job.log()
                  .forEach(
                      after,
                      job.log().head(),
                      Set.of(),
                      entry -> {
                        if (entry.tenant().isEmpty()
                            && !INDEPENDENT.contains(StreamId.parse(entry.stream()).kind())) {
                          found.set(true);
                        }
                      });
              return found.get();
            });
  }

  private List<Long> heads() {
    return logs.stream().map(log -> log.head().getAsLong()).toList();
  }

  private static long sum(List<Long> numbers) {
    return numbers.stream().mapToLong(Long::longValue).sum();
  }
}
