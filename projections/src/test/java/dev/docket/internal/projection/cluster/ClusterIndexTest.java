package dev.docket.internal.projection.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.admission.ClusterStatus;
import dev.docket.admission.Operational;
import dev.docket.graph.Bounds;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.internal.admission.cluster.ClusterChange;
import dev.docket.internal.admission.cluster.ClusterId;
import dev.docket.internal.admission.cluster.ClusterJournal;
import dev.docket.internal.admission.cluster.ClusterSeed;
import dev.docket.internal.admission.cluster.ClusterView;
import dev.docket.internal.admission.cluster.ClusterView.IndexEntry;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.testing.projection.InMemoryLog;
import dev.docket.testing.projection.InMemoryNode;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The cluster index, over a cluster that had a resubmit and a delete before its second graph. */
class ClusterIndexTest {
  private static final ClusterId ID = new ClusterId("acme", "main");
  private static final GraphSpec GRAPH =
      GraphSpec.decode(
          Json.parse(
              """
              {"profile": "openengine.graph.full/v1", "initialInput": {"kind": "null"},
               "policy": {"policy": "p@1", "default": "deny"},
               "root": {"kind": "fail", "name": "end", "reason": "no"}}"""));
  private static final Bounds BOUNDS =
      new Bounds(new Bounds.Acyclic(List.of("end")), 1, 1, new TreeMap<>());
  private static final Operational STOPPED =
      Operational.FRESH.stopping(Operational.DispatchState.STOPPED, Operational.StopMode.FORCE);
  private static final List<ClusterJournal> JOURNAL =
      List.of(
          new ClusterJournal.Admitted(1, 1, 1, "first", GRAPH, null, BOUNDS),
          new ClusterJournal.Stopped(1, 1, 3, STOPPED),
          new ClusterJournal.Resubmitted(1, 2, 4),
          new ClusterJournal.Stopped(1, 2, 6, STOPPED),
          new ClusterJournal.Deleted(1, 2, 6),
          new ClusterJournal.Admitted(1, 3, 7, "second", GRAPH, null, BOUNDS));

  private final InMemoryNode node =
      new InMemoryNode(Clock.systemUTC(), List.of(ClusterIndex.MODEL), List.of());

  @BeforeEach
  void append() {
    var seed =
        new ClusterSeed(
            "any", Json.object(), Actor.of("otto", "acme"), Instant.EPOCH, null, List.of());
    for (ClusterJournal journal : JOURNAL) {
      node.store()
          .append(
              List.of(
                  new InMemoryLog.NewEvent(ID.stream(), seed),
                  new InMemoryLog.NewEvent(ID.stream(), journal)));
    }
  }

  @AfterEach
  void close() {
    node.close();
  }

  @Test
  void findsEachChangeBeforeAndAfterARebuild() {
    assertIndexed();
    node.rebuilder().rebuild(List.of(ClusterIndex.MODEL), ProgressListener.NONE);
    assertIndexed();
  }

  @Test
  void anotherTenantsClusterOfTheSameNameIsEmpty() {
    var other = new ClusterId("other", ID.name());

    assertThat(read(other, ClusterView::status)).isEqualTo(ClusterStatus.EMPTY);
    assertThat(read(other, ClusterView::latest)).isEmpty();
  }

  @Test
  void anEntryThatDisagreesWithTheLogIsAFault() {
    var wrong = IndexEntry.of(1, JOURNAL.get(1));

    assertThatThrownBy(() -> read(ID, view -> view.change(wrong)))
        .hasMessageContaining("disagrees with the log");
  }

  private void assertIndexed() {
    assertThat(read(ID, ClusterView::status)).isEqualTo(JOURNAL.get(5).status());
    assertFinds(ClusterView::latest, 5);
    assertFinds(view -> view.latestOfRun(2), 4);
    assertFinds(view -> view.firstOfRun(2), 2);
    assertFinds(view -> view.admissionOfRun(2), 0);
    assertFinds(view -> view.admissionOfGeneration(1), 5);
    List<IndexEntry> page = read(ID, view -> view.entries(1, 2));
    assertThat(page).extracting(IndexEntry::sequence).containsExactly(3L, 5L);
  }

  private void assertFinds(Function<ClusterView, Optional<IndexEntry>> search, int expected) {
    ClusterChange found = read(ID, view -> view.change(search.apply(view).orElseThrow()));
    assertThat(found.journal()).isEqualTo(JOURNAL.get(expected));
  }

  private <T> T read(ClusterId cluster, Function<ClusterView, T> reader) {
    return node.store().read(snapshot -> reader.apply(new IndexedClusterView(snapshot, cluster)));
  }
}
