package dev.docket.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.json.Json;
import dev.docket.internal.log.MoveEvent;
import dev.docket.internal.log.MoveEvent.Move;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/**
 * A tenant that moves back and forth during random work, beside a twin that never moves. Choose
 * another history with {@code -Dmove.seed}.
 */
class MovePropertyTest {

  private static final long SEED = Long.getLong("move.seed", 1);

  /** Generated ids, which differ between two nodes that did the same work, as positions do. */
  private static final String GENERATED =
      "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\\b[0-9a-f]{32}\\b";

  private final Random random = new Random(SEED);
  private PracticeWork moving;
  private PracticeWork twin;

  @ParameterizedTest
  @EnumSource
  void movesWithAStopAtAnyStepChangeNoAnswer(DatabaseVendor vendor, @TempDir Path folder) {
    try (var practice =
            Practice.opened(
                TestDatabases.reopenable(vendor, folder.resolve("main")),
                Map.of("east", TestDatabases.reopenable(vendor, folder.resolve("east"))));
        var single = Practice.opened(Location.memory(), Map.of())) {
      moving = new PracticeWork(practice, SEED);
      twin = new PracticeWork(single, SEED);
      int version = 1;
      for (String log : List.of("east", "main")) {
        live();
        int next = ++version;
        both(work -> work.practice.deploy(next));
        live();
        moveTo(log);
      }
      live();

      Map<String, JsonNode> answers = PracticeAnswers.of(moving, practice.docket);
      assertSame(comparable(answers), comparable(PracticeAnswers.of(twin, single.docket)));
      assertThat(answers.get("replay").path("divergedCount").asInt()).isZero();
      // A reader may have no photo, and an erasure leaves a receipt with no fingerprint.
      assertThat(answers.keySet())
          .filteredOn(question -> answers.get(question).isString())
          .allMatch(question -> question.matches("(photo|repeat) .*"));
      assertThat(attempts(practice))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(attempts(single));
      assertThat(moving.sent.stream().map(sent -> sent.record().position()).toList()).isSorted();
      assertThat(
              practice
                  .docket
                  .logs()
                  .main()
                  .replayer()
                  .replayAllTenants(null, null, ProgressListener.NONE)
                  .diverged())
          .isEmpty();
      practice.assertVerifies();
      try (Practice imported = exportAndImport(practice, folder)) {
        assertSame(PracticeAnswers.of(moving, imported.docket), answers);
      }
    }
  }

  private void live() {
    both(work -> work.request(12));
    both(PracticeWork::passTime);
    both(PracticeWork::eraseSomeone);
    both(work -> work.request(6));
  }

  /** Works between the steps, except while the tenant is between the logs. */
  private void moveTo(String log) {
    Practice practice = moving.practice;
    Move move = practice.begin(log);
    Map<String, JsonNode> before = Map.of();
    int restartAt = random.nextInt(8);
    for (int step = 0; practice.docket.mover().step(move); step++) {
      if (step == restartAt || Boolean.getBoolean("move.restartAlways")) {
        practice.restart();
      }
      MoveEvent source = practice.last(move.from());
      boolean hasDeparted = source instanceof MoveEvent.Departed;
      boolean isBetween = hasDeparted && !(practice.last(log) instanceof MoveEvent.Arrived);
      assertThat(practice.holders()).hasSize(isBetween ? 0 : 1);
      if (source instanceof MoveEvent.Leaving) {
        both(work -> work.request(4));
        both(PracticeWork::passTime);
      } else if (source instanceof MoveEvent.Draining) {
        both(work -> work.request(4));
        before = PracticeAnswers.of(moving, practice.docket);
      } else if (hasDeparted && !isBetween) {
        assertSame(PracticeAnswers.of(moving, practice.docket), before);
        both(work -> work.request(4));
      }
    }
    assertThat(practice.holders()).containsExactly(log);
  }

  private void both(Consumer<PracticeWork> work) {
    work.accept(moving);
    work.accept(twin);
  }

  /** The imported logs' read models are all rebuilt. */
  private static Practice exportAndImport(Practice practice, Path folder) {
    Map<String, Location> locations = new HashMap<>();
    for (LogAssembly log : practice.docket.logs().all()) {
      var export = new ByteArrayOutputStream();
      new MaintainedLogs(List.of(MaintainedLog.of(log)), false, null).export(export);
      Location location = Location.folder(folder.resolve("imported-" + log.name()));
      var in = new ByteArrayInputStream(export.toByteArray());
      assertThat(new OfflineMaintenance(location).importFrom(in, ProgressListener.NONE).findings())
          .isEmpty();
      locations.put(log.name(), location);
    }
    var imported = new Practice(locations.remove("main"), locations);
    imported.clock.set(practice.clock.instant());
    return imported;
  }

  private static List<String> attempts(Practice practice) {
    return practice.delivered.stream()
        .map(
            each ->
                each.name()
                    + " "
                    + each.instanceId()
                    + " "
                    + each.plannedAt()
                    + " "
                    + each.attempt())
        .toList();
  }

  /** Effects that are due together run side by side, so the order of lists is not compared. */
  private static Map<String, JsonNode> comparable(Map<String, JsonNode> answers) {
    Map<String, JsonNode> plain = new TreeMap<>();
    answers.forEach((question, answer) -> plain.put(question, Json.tree(sorted(answer))));
    return plain;
  }

  private static String sorted(JsonNode value) {
    if (value.isArray()) {
      return value.valueStream().map(MovePropertyTest::sorted).sorted().toList().toString();
    }
    return value.isObject()
        ? value
            .propertyStream()
            .filter(member -> !List.of("position", "next", "salt").contains(member.getKey()))
            .map(member -> member.getKey() + "=" + sorted(member.getValue()))
            .toList()
            .toString()
        : value.toString().replaceAll(GENERATED, "id");
  }

  private static void assertSame(Map<String, JsonNode> found, Map<String, JsonNode> expected) {
    assertThat(found.keySet()).isEqualTo(expected.keySet());
    expected.forEach(
        (question, answer) ->
            assertThat(found.get(question).toString()).as(question).isEqualTo(answer.toString()));
  }
}
