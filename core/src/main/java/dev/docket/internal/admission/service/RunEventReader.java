package dev.docket.internal.admission.service;

import static java.util.Objects.requireNonNull;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.ClusterStatus;
import dev.docket.admission.Operational;
import dev.docket.admission.Operational.DispatchState;
import dev.docket.admission.Operational.StopMode;
import dev.docket.admission.ReadEvents;
import dev.docket.admission.RunEvent;
import dev.docket.internal.admission.cluster.ClusterChange;
import dev.docket.internal.admission.cluster.ClusterJournal;
import dev.docket.internal.admission.cluster.ClusterJournal.Admitted;
import dev.docket.internal.admission.cluster.ClusterSeed;
import dev.docket.internal.admission.cluster.ClusterState;
import dev.docket.internal.admission.cluster.ClusterView;
import dev.docket.internal.admission.cluster.ClusterView.IndexEntry;
import dev.docket.internal.admission.protocol.SequentialId;
import dev.docket.value.AnyValue;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a run's journal as the events that watchers get. */
final class RunEventReader {
  private RunEventReader() {}

  /**
   * Where a reader starts.
   *
   * @param lastCursor the run's, or 0 if the run is the next one of an empty cluster
   */
  record StartPosition(long run, long afterCursor, long lastCursor) {
    @Nullable String runId() {
      return lastCursor == 0 ? null : SequentialId.RUN.id(run);
    }

    @Nullable String atCursor() {
      return lastCursor == 0 ? null : SequentialId.CURSOR.id(lastCursor);
    }
  }

  static StartPosition startPosition(
      ClusterView view, @Nullable String runId, @Nullable String fromCursor) {
    Optional<IndexEntry> latest =
        runId == null ? view.latest() : view.latestOfRun(SequentialId.RUN.numberIn(runId));
    if (latest.isEmpty() || latest.get().kind() == ClusterView.Kind.DELETION) {
      if (runId != null && latest.isPresent()) {
        throw AdmissionError.GONE.refusal(
            "tombstonedAt", SequentialId.CURSOR.id(latest.get().cursor()));
      }
      if (runId != null || fromCursor != null) {
        throw AdmissionError.NOT_FOUND.refusal();
      }
      return new StartPosition(latest.map(IndexEntry::run).orElse(0L) + 1, 0, 0);
    }
    IndexEntry last = latest.get();
    if (fromCursor == null) {
      return new StartPosition(last.run(), 0, last.cursor());
    }
    long after = SequentialId.CURSOR.numberIn(fromCursor);
    if (after < view.firstOfRun(last.run()).orElseThrow().cursor() || after > last.cursor()) {
      throw AdmissionError.NOT_FOUND.refusal();
    }
    return new StartPosition(last.run(), after, last.cursor());
  }

  static ReadEvents.Page page(ClusterView view, ReadEvents request) {
    StartPosition origin = startPosition(view, request.runId(), request.fromCursor());
    return new ReadEvents.Page(
        origin.runId(),
        origin.atCursor(),
        after(view, origin.run(), origin.afterCursor(), request.limit()));
  }

  static List<RunEvent> after(ClusterView view, long run, long afterCursor, int limit) {
    return view.entriesOfRun(run, afterCursor, limit).stream()
        .filter(entry -> entry.kind() != ClusterView.Kind.DELETION)
        .flatMap(entry -> eventsOf(view, view.change(entry)))
        .filter(event -> SequentialId.CURSOR.numberIn(event.cursor()) > afterCursor)
        .limit(limit)
        .toList();
  }

  private static Stream<RunEvent> eventsOf(ClusterView view, ClusterChange change) {
    ClusterJournal journal = change.journal();
    if (journal instanceof ClusterJournal.Stopped stopped) {
      return stopEvents(stopped);
    }
    ClusterSeed.Start start = change.seed().start();
    if (start == null) {
      return Stream.of(phase(journal.status(), null));
    }
    Admitted admitted =
        journal instanceof Admitted own ? own : ClusterHistory.admissionOf(view, journal.run());
    String runId = SequentialId.RUN.id(journal.run());
    return Stream.of(
        phase(
            journal.status(),
            new RunEvent.Start(runId, admitted.spec(), AnyValue.of(start.input()))));
  }

  private static Stream<RunEvent> stopEvents(ClusterJournal.Stopped stopped) {
    StopMode mode = requireNonNull(stopped.operational().stopMode());
    var dispatch = mode == StopMode.DRAIN ? DispatchState.DRAINING : DispatchState.FORCE_STOPPING;
    Operational stopping = stopped.operational().stopping(dispatch, mode);
    ClusterStatus before =
        ClusterState.status(stopped.generation(), stopped.run(), stopped.cursor() - 1, stopping);
    return Stream.of(
        phase(before, null),
        event(stopped.status(), new RunEvent.Finished(stopped.status(), mode)));
  }

  private static RunEvent phase(ClusterStatus status, RunEvent.@Nullable Start start) {
    return event(status, new RunEvent.PhaseChanged(status, start));
  }

  private static RunEvent event(ClusterStatus status, RunEvent.Body body) {
    return new RunEvent(
        requireNonNull(status.currentRunId()), requireNonNull(status.atCursor()), body);
  }
}
