package dev.docket.internal.action.decision.context;

import dev.docket.action.ActionRecord;
import dev.docket.action.ActionResult;
import dev.docket.action.Status;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.workspace.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Collects what a request produces. An atomic unit only adds items after the last {@link
 * Savepoint}, so cutting the lists there discards a refused unit.
 */
public record DecisionBuilder(
    List<ActionResult> results,
    List<Decision.Change> changes,
    List<ActionRecord.Evidence> evidence,
    List<Decision.EmittedEvent> events,
    List<Decision.PlannedEffect> effects) {

  /** The size of each list, and the state of the workspace, when a unit committed. */
  record Savepoint(
      int results,
      int changes,
      int evidence,
      int events,
      int effects,
      int moment,
      Map<String, Long> numbers) {
    static final Savepoint START = new Savepoint(0, 0, 0, 0, 0, 0, Map.of());
  }

  DecisionBuilder() {
    this(
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>(),
        new ArrayList<>());
  }

  Savepoint savepoint(Workspace workspace) {
    return new Savepoint(
        results.size(),
        changes.size(),
        evidence.size(),
        events.size(),
        effects.size(),
        workspace.moment(),
        workspace.numbers());
  }

  Decision buildUpTo(
      Savepoint mark,
      Workspace workspace,
      List<Decision.AtomicUnit> units,
      Status status,
      @Nullable Problem error) {
    return new Decision(
        status,
        first(mark.results(), results),
        first(mark.changes(), changes),
        first(mark.evidence(), evidence),
        first(mark.events(), events),
        first(mark.effects(), effects),
        mark.numbers(),
        workspace.affectedAt(mark.moment()),
        units.size() > 1 ? units : List.of(),
        error);
  }

  private static <T> List<T> first(int count, List<T> items) {
    return count == 0 ? List.of() : List.copyOf(items.subList(0, count));
  }
}
