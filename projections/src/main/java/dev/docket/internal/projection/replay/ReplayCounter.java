package dev.docket.internal.projection.replay;

import dev.docket.action.Status;
import dev.docket.audit.ReplayReport;
import dev.docket.internal.projection.audit.LoggedAttempt;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts the records of one replay, and lists a bounded number of those that diverge. */
final class ReplayCounter {
  private static final int IDS_PER_RULE = 10;

  private final List<ReplayReport.Divergence> listed = new ArrayList<>();
  private final Map<String, ReplayReport.Rule> rules = new LinkedHashMap<>();

  /**
   * Diverged or erased partial records. A later attempt may resume one, and must not be counted
   * again.
   */
  private final Set<String> unfinished = new HashSet<>();

  private long replayed;
  private long diverged;
  private long skipped;
  private long erased;

  /**
   * Counts one attempt, and replays it if it holds a decision. A record's attempts must come in
   * order.
   */
  void count(LoggedAttempt attempt, Supplier<Optional<ReplayReport.Divergence>> replay) {
    Status status = attempt.attempt().journal().status();
    int fresh = attempt.seed().request().first() == 0 ? 1 : 0;
    if (!attempt.journal().canReplay()) {
      skipped += fresh;
    } else if (!unfinished.contains(attempt.recordId())) {
      replayed += fresh;
      if (attempt.seed().erased()) {
        erased++;
        if (status == Status.PARTIAL) {
          unfinished.add(attempt.recordId());
        }
      } else {
        replay.get().ifPresent(divergence -> addDivergence(divergence, status));
      }
    } else if (status == Status.COMMITTED) {
      unfinished.remove(attempt.recordId());
    }
  }

  ReplayReport report(long position, ReplayReport.@Nullable Admissions admissions) {
    return new ReplayReport(
        position,
        replayed,
        replayed - diverged - erased,
        diverged,
        erased,
        skipped,
        listed,
        rules.values().stream()
            .sorted(Comparator.comparingLong(ReplayReport.Rule::count).reversed())
            .toList(),
        admissions);
  }

  private void addDivergence(ReplayReport.Divergence divergence, Status recorded) {
    diverged++;
    if (recorded == Status.PARTIAL) {
      unfinished.add(divergence.recordId());
    }
    if (listed.size() < ReplayReport.MAX_LISTED) {
      listed.add(divergence);
    }
    rules.merge(
        divergence.rule(),
        new ReplayReport.Rule(divergence.rule(), 1, List.of(divergence.recordId())),
        (group, one) ->
            new ReplayReport.Rule(
                group.rule(),
                group.count() + 1,
                Stream.concat(group.recordIds().stream(), one.recordIds().stream())
                    .limit(IDS_PER_RULE)
                    .toList()));
  }
}
