package dev.docket.internal.admission.service;

import static java.util.Objects.requireNonNull;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.GetSpec;
import dev.docket.admission.ListHistory;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.GraphDiff;
import dev.docket.internal.admission.cluster.ClusterChange;
import dev.docket.internal.admission.cluster.ClusterJournal.Admitted;
import dev.docket.internal.admission.cluster.ClusterSeed;
import dev.docket.internal.admission.cluster.ClusterView;
import dev.docket.internal.admission.cluster.ClusterView.IndexEntry;
import dev.docket.internal.admission.protocol.SequentialId;
import dev.docket.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers queries about a cluster's past, including the runs before a delete. */
final class ClusterHistory {
  private ClusterHistory() {}

  static ListHistory.Page page(ClusterView view, ListHistory request) {
    List<IndexEntry> found =
        request.newestFirst()
            ? view.entriesBefore(
                request.after() == 0 ? Long.MAX_VALUE : request.after(), request.limit() + 1)
            : view.entries(request.after(), request.limit() + 1);
    List<ListHistory.Entry> entries = new ArrayList<>();
    Admitted last = null;
    // Each diff is against the admission before, so the page is made oldest first.
    for (IndexEntry indexed :
        found.stream()
            .limit(request.limit())
            .sorted(Comparator.comparingLong(IndexEntry::sequence))
            .toList()) {
      ClusterChange change = view.change(indexed);
      GraphDiff diff = null;
      if (change.journal() instanceof Admitted admitted) {
        diff = diff(view, last, admitted);
        last = admitted;
      }
      entries.add(entry(indexed, change, diff));
    }
    if (request.newestFirst()) {
      Collections.reverse(entries);
    }
    return new ListHistory.Page(
        entries,
        found.size() > entries.size() ? entries.get(entries.size() - 1).sequence() : null,
        view.status());
  }

  static GetSpec.Result spec(ClusterView view, GetSpec request) {
    Optional<IndexEntry> admission =
        request.runId() == null
            ? view.admissionOfGeneration(requireNonNull(request.generation()))
            : view.latestOfRun(SequentialId.RUN.numberIn(request.runId()))
                .flatMap(indexed -> view.admissionOfRun(indexed.run()));
    ClusterChange change = view.change(admission.orElseThrow(AdmissionError.NOT_FOUND::refusal));
    var admitted = (Admitted) change.journal();
    return new GetSpec.Result(
        admitted.generation(),
        SequentialId.RUN.id(admitted.run()),
        change.seed().actor().id(),
        change.seed().at(),
        admitted.identity(),
        admitted.spec(),
        admitted.bounds(),
        diff(view, null, admitted));
  }

  static Admitted admissionOf(ClusterView view, long run) {
    return (Admitted) view.change(view.admissionOfRun(run).orElseThrow()).journal();
  }

  private static ListHistory.Entry entry(
      IndexEntry indexed, ClusterChange change, @Nullable GraphDiff diff) {
    ClusterSeed seed = change.seed();
    Admitted admitted = change.journal() instanceof Admitted it ? it : null;
    return new ListHistory.Entry(
        indexed.sequence(),
        seed.method(),
        Values.of(seed.params()),
        seed.actor().id(),
        seed.at(),
        indexed.generation(),
        SequentialId.RUN.id(indexed.run()),
        SequentialId.CURSOR.id(indexed.cursor()),
        admitted == null ? null : admitted.identity(),
        diff);
  }

  /** {@code last} is the admission before it, if the page has that. */
  private static GraphDiff diff(ClusterView view, @Nullable Admitted last, Admitted admitted) {
    CompiledGraph before =
        admitted.generation() == 1
            ? null
            : (last == null ? admissionOf(view, admitted.run() - 1) : last).compiled();
    return GraphDiff.between(before, admitted.compiled());
  }
}
