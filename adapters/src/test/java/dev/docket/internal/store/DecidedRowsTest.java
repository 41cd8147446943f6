package dev.docket.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ActionRequest.Atomicity;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Verification;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The writer stores the rows that a decision computed, and an instance's aggregate shares them.
 * Verification computes both the rows and the snapshots from the events alone.
 */
class DecidedRowsTest {
  private static final String PROGRAM =
      """
      blueprint: boxes
      roles: [clerk]
      modules:
        m:
          entities:
            shelf:
              facets:
                identity:
                  fields:
                    boxes: {type: collection, of: m.box, by: shelf}
                    load: {type: decimal, scale: 2, sum: boxes.gross}
                  actions: {create: {roles: [clerk]}}
            box:
              facets:
                identity:
                  fields:
                    shelf: {type: ref, to: m.shelf}
                    tare: {type: decimal, scale: 2, default: 0}
                    items: {type: collection, of: m.item, by: box}
                    net: {type: decimal, scale: 2, sum: items.weight}
                    gross: {type: decimal, scale: 2, derive: self.net + self.tare}
                  actions: {create: {roles: [clerk]}, update: {roles: [clerk]}}
            item:
              facets:
                identity:
                  fields:
                    box: {type: ref, to: m.box}
                    weight: {type: decimal, scale: 2}
                  actions: {create: {roles: [clerk]}, update: {roles: [clerk]}, delete: {roles: [clerk]}}
      """;

  private final Random random = new Random(1);

  @Test
  void rowsAndSnapshotsAreWhatTheEventsGive() {
    try (var node = DocketAssembly.start(DocketSettings.of(Location.memory()))) {
      node.deployFile(ProgramSource.ofTexts(Map.of("boxes.yaml", PROGRAM)));
      execute(
          node,
          ActionRequest.of(
              ActionCommand.of("m.shelf.create", "s", Map.of()),
              ActionCommand.of("m.box.create", "b0", Map.of("shelf", "s")),
              ActionCommand.of("m.box.create", "b1", Map.of("shelf", "s"))));
      Set<Status> statuses = new HashSet<>();
      for (int round = 0; round < 250; round++) {
        int newest = round;
        var request =
            ActionRequest.of(
                Stream.generate(() -> command(newest)).limit(1 + random.nextInt(4)).toList());
        statuses.add(
            execute(
                node,
                request.withAtomicity(Atomicity.values()[round % Atomicity.values().length])));
        if (round % 2 == 0) {
          execute(
              node,
              ActionRequest.of(
                  ActionCommand.of("m.box.update", "b0", Map.of("tare", round + ".5"))));
        }
      }

      Verification verification = node.call(VerifyLog.by(NotesNode.ADMIN));

      assertThat(statuses).contains(Status.COMMITTED, Status.PARTIAL);
      assertThat(verification.findings()).isEmpty();
      assertThat(verification.snapshots()).isPositive();
      assertThat(verification.projections()).contains("instances");
    }
  }

  /**
   * Its item is among the newest few, so one request often creates, changes and deletes the same.
   */
  private ActionCommand command(int newest) {
    String item = "i" + (newest - random.nextInt(3));
    var values = Map.of("box", "b" + random.nextInt(2), "weight", random.nextInt(100) + ".25");
    return switch (random.nextInt(6)) {
      case 0, 1 -> ActionCommand.of("m.item.create", item, values);
      case 2 -> ActionCommand.of("m.item.delete", item, Map.of());
      case 3 -> ActionCommand.of("m.box.update", "b1", Map.of("tare", random.nextInt(9) + ".5"));
      default -> ActionCommand.of("m.item.update", item, values);
    };
  }

  private static Status execute(DocketAssembly node, ActionRequest request) {
    return node.call(new ExecuteActions(NotesNode.CLERK, request)).status();
  }
}
