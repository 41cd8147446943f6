package dev.docket.admission.service;

import static java.util.Objects.requireNonNull;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.Counter;
import dev.docket.admission.GetSpec;
import dev.docket.admission.ListHistory;
import dev.docket.admission.cluster.Change;
import dev.docket.admission.cluster.ClusterJournal.Admitted;
import dev.docket.admission.cluster.ClusterSeed;
import dev.docket.admission.cluster.ClusterView;
import dev.docket.admission.cluster.ClusterView.Mark;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.GraphDiff;
import java.util.List;
import java.util.Optional;

/** Answers queries about a cluster's past, including the runs before a delete. */
final class History {
  private History() {}

  static ListHistory.Page page(ClusterView view, ListHistory request) {
    List<Mark> marks = view.marks(request.after(), request.limit() + 1);
    List<ListHistory.Entry> entries =
        marks.stream().limit(request.limit()).map(mark -> entry(view, mark)).toList();
    return new ListHistory.Page(
        entries, marks.size() > entries.size() ? entries.get(entries.size() - 1).sequence() : null);
  }

  static GetSpec.Result spec(ClusterView view, GetSpec request) {
    Optional<Mark> admission =
        request.runId() == null
            ? view.admissionOfGeneration(requireNonNull(request.generation()))
            : view.latestOfRun(Counter.RUN.numberIn(request.runId()))
                .flatMap(mark -> view.admissionOfRun(mark.run()));
    Change change = view.change(admission.orElseThrow(AdmissionError.NOT_FOUND::refusal));
    var admitted = (Admitted) change.journal();
    return new GetSpec.Result(
        admitted.generation(),
        Counter.RUN.id(admitted.run()),
        change.seed().actor().id(),
        change.seed().at(),
        admitted.identity(),
        admitted.spec(),
        admitted.bounds());
  }

  static Admitted admissionOf(ClusterView view, long run) {
    return (Admitted) view.change(view.admissionOfRun(run).orElseThrow()).journal();
  }

  private static ListHistory.Entry entry(ClusterView view, Mark mark) {
    Change change = view.change(mark);
    ClusterSeed seed = change.seed();
    Admitted admitted = change.journal() instanceof Admitted it ? it : null;
    return new ListHistory.Entry(
        mark.sequence(),
        seed.method(),
        seed.params(),
        seed.actor().id(),
        seed.at(),
        mark.generation(),
        Counter.RUN.id(mark.run()),
        Counter.CURSOR.id(mark.cursor()),
        admitted == null ? null : admitted.identity(),
        admitted == null ? null : diff(view, admitted));
  }

  private static GraphDiff diff(ClusterView view, Admitted admitted) {
    CompiledGraph before =
        admitted.generation() == 1 ? null : admissionOf(view, admitted.run() - 1).compiled();
    return GraphDiff.between(before, admitted.compiled());
  }
}
