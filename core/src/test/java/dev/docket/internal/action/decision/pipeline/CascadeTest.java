package dev.docket.internal.action.decision.pipeline;

import static dev.docket.testing.DecisionHarness.command;
import static dev.docket.testing.DecisionHarness.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionRequest;
import dev.docket.explanation.Plan;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.explanation.PlanBuilder;
import dev.docket.internal.action.explanation.TracedDecision;
import dev.docket.internal.action.explanation.Viewer;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class CascadeTest {
  private static final String PROGRAM =
      """
      blueprint: tree
      roles: [clerk, owner]
      modules:
        t:
          entities:
            shelf:
              facets:
                identity:
                  fields:
                    folders: {type: collection, of: folder, by: shelf}
                    size: {type: integer, count: folders}
                  actions: {create: {roles: [clerk]}}
            folder:
              guards: {open: {check: "!self.locked", except: [create]}}
              facets:
                identity:
                  fields:
                    parent: {type: ref, to: folder, onDelete: cascade}
                    twin: {type: ref, to: folder, onDelete: clear}
                    shelf: {type: ref, to: shelf}
                    locked: {type: boolean, default: false}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk], emit: {Updated: {id: self.id}}}
                    delete: {roles: [clerk, owner], emit: {Deleted: {id: self.id}}}
              projections:
                all: {roles: [clerk], fields: [parent, twin, locked]}
            note:
              facets:
                identity:
                  fields:
                    pinned: {type: ref, to: folder}
                    needsFolder: {type: boolean, default: false}
                  actions: {create: {roles: [clerk]}}
                filing:
                  fields: {folder: {type: ref, to: folder, onDelete: clear, default: root}}
                  invariants: {filed: {check: "has(self.folder) || !self.needsFolder"}}
      """;

  private final DecisionHarness tree = new DecisionHarness(DecisionHarness.link(PROGRAM));

  @BeforeEach
  void plant() {
    tree.commit("t.shelf.create", "s", "{}");
    tree.commit("t.folder.create", "root", "{}");
  }

  @Test
  void aDeleteReachesEveryLevelWithEventsAndCountsAndUpdatesOnlyWhatStays() {
    folder("a", "{'parent': 'root', 'shelf': 's'}");
    folder("a1", "{'parent': 'a', 'twin': 'root', 'shelf': 's'}");
    folder("b", "{'parent': 'root'}");
    folder("other", "{'twin': 'a1', 'shelf': 's'}");
    tree.commit("t.note.create", "n", "{}");

    Decision decision = tree.commit("t.folder.delete", "root", "{}");

    assertThat(decision.events())
        .extracting(event -> event.name() + " " + event.id())
        .containsExactly("Deleted root", "Deleted a", "Deleted b", "Deleted a1", "Updated other");
    assertThat(decision.results()).hasSize(1);
    assertThat(tree.value("t.folder", "other", "twin")).isNull();
    assertThat(tree.value("t.note", "n", "folder")).isNull();
    assertThat(tree.value("t.shelf", "s", "size")).isEqualTo("1");
  }

  @Test
  void aCycleAndASelfReferenceEnd() {
    folder("a", "{'parent': 'root'}");
    tree.commit("t.folder.update", "root", "{'parent': 'a', 'twin': 'root'}");

    assertThat(tree.commit("t.folder.delete", "a", "{}").changes()).hasSize(2);
  }

  @Test
  void aGuardAnInvariantOrAPlainRefRefusesTheWholeDelete() {
    folder("a", "{'parent': 'root'}");
    tree.commit("t.note.create", "pin", "{'pinned': 'a'}");
    assertThat(deleteRoot()).isEqualTo("STILL_REFERENCED");
    tree.commit("t.note.create", "n", "{'needsFolder': true}");
    tree.commit("t.folder.update", "a", "{'parent': null}");
    assertThat(deleteRoot()).isEqualTo("INVARIANT_VIOLATED");
    folder("b", "{'parent': 'root', 'locked': true}");
    assertThat(deleteRoot()).isEqualTo("RULE_FAILED");
    assertThat(tree.row("t.folder", "root").deleted()).isFalse();
  }

  @Test
  void aReferrerMadeEarlierInTheRequestIsReached() {
    tree.commit(
        command("t.folder.create", "a", "{'parent': 'root'}"), command("t.folder.delete", "root"));

    assertThat(tree.row("t.folder", "a").deleted()).isTrue();
  }

  @Test
  void aLongChainNeedsNoDeepStack() {
    tree.commit(
        IntStream.range(0, 1_500)
            .mapToObj(
                n ->
                    command(
                        "t.folder.create",
                        "f" + n,
                        "{'parent': '%s'}".formatted(n == 0 ? "root" : "f" + (n - 1))))
            .toArray(Submission.Command[]::new));

    assertThat(tree.commit("t.folder.delete", "root", "{}").changes()).hasSize(1_501);
    assertThat(PlanBuilder.build(tree.last, Viewer.AUDITOR).commands()).hasSize(1_501);
  }

  @Test
  void aPlanCountsOnlyTheReferrersThatTheCallerCanSee() {
    folder("empty", "{}");
    folder("full", "{}");
    folder("a", "{'parent': 'full'}");
    folder("b", "{'parent': 'a'}");
    folder("c", "{'twin': 'b'}");
    var delete =
        new Submission(
            List.of(command("t.folder.delete", "full")), ActionRequest.Atomicity.REQUEST, 0, null);

    Plan seen =
        PlanBuilder.build(
            TracedDecision.decide(tree.program, delete, tree.inputs(), tree.state),
            Viewer.REQUESTER);
    tree.as("olga", "owner").commit("t.folder.delete", "empty", "{}");
    String ofEmpty = Json.text(PlanBuilder.build(tree.last, Viewer.REQUESTER));
    tree.commit("t.folder.delete", "full", "{}");
    String ofFull = Json.text(PlanBuilder.build(tree.last, Viewer.REQUESTER));

    assertThat(seen.writes())
        .extracting(write -> write.operation() + " " + write.entity() + write.fields())
        .containsExactlyInAnyOrder(
            "delete t.folder[]",
            "delete t.folder[]",
            "delete t.folder[]",
            "update t.folder[twin]",
            "update t.note[folder]");
    assertThat(ofFull.replace("full", "empty")).isEqualTo(ofEmpty);
  }

  @Test
  void anActionThatNeedsAnInputCannotBeCascadedTo() {
    assertThatThrownBy(
            () ->
                DecisionHarness.link(
                    PROGRAM.replace(
                        "delete: {", "delete: {input: {why: {type: string, required: true}}, ")))
        .hasMessageContaining("needs the input 'why'");
  }

  private void folder(String id, String payload) {
    tree.commit("t.folder.create", id, payload);
  }

  private String deleteRoot() {
    return outcome(tree.send("t.folder.delete", "root", "{}"));
  }
}
