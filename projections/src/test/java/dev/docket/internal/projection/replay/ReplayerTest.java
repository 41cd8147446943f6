package dev.docket.internal.projection.replay;

import static dev.docket.testing.projection.Pantry.ANN;
import static dev.docket.testing.projection.Pantry.AUDITOR;
import static dev.docket.testing.projection.Pantry.OTHER_AUDITOR;
import static dev.docket.testing.projection.Pantry.fill;
import static dev.docket.testing.projection.Pantry.jar;
import static dev.docket.testing.projection.Pantry.pour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.admission.verifier.ProfileVerifier;
import dev.docket.internal.deployment.ProgramVerifier;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.link.Installed;
import dev.docket.testing.projection.Pantry;
import dev.docket.value.AnyValue;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ReplayerTest {
  @AutoClose private final Pantry pantry = new Pantry();

  private final Replayer replayer =
      new Replayer(
          pantry.store,
          pantry.store.programs(),
          new ProgramVerifier(Installed.BUILT_IN, 0),
          ProfileVerifier::new,
          1 << 20);

  @Test
  void groupsWhatAProposalChangesByRuleAndLetsNoDivergenceCauseAnother() {
    String large = pantry.send(fill("a", 60));
    pantry.send(pour("a", "b", 30));
    pantry.send(pour("a", "b", 30));
    String larger = pantry.send(fill("a", 70));
    String overdrawn = pantry.send(pour("a", "b", 71));
    String proposal = Pantry.PROGRAM.replace("value: 100}", "value: 50}");

    assertThat(replay(Pantry.PROGRAM).agrees()).isTrue();
    ReplayReport report = replay(proposal);
    assertThat(report.rules())
        .containsExactly(
            new ReplayReport.Rule(
                "pantry.jar.content.fill.modest", 3, List.of(large, larger, overdrawn)));
    assertThat(report.diverged())
        .extracting(found -> found.was().status(), found -> found.now().status())
        .containsExactly(
            tuple("committed", "denied"), tuple("committed", "denied"), tuple("denied", "denied"));
    assertThat(replay(AUDITOR, List.of(larger), proposal))
        .extracting(ReplayReport::replayed, ReplayReport::divergedCount)
        .containsExactly(1L, 1L);
    assertThat(replay(Pantry.PROGRAM.replace("self.grams >= 0", "self.grams >= -9")).rules())
        .containsExactly(
            new ReplayReport.Rule("pantry.jar.content.covered", 1, List.of(overdrawn)));
  }

  @Test
  void aProposalComputesItsOwnFieldsFromThePast() {
    pantry.send(fill("a", 10));
    String second = pantry.send(fill("b", 1));
    String proposal =
        Pantry.PROGRAM
            .replace(
                "  load: {",
                "  used: {type: integer, count: jars, where: item.grams > 0}\n              load: {")
            .replace("input.grams <= config.scoop", "self.shelf.used == 0");

    assertThat(replay(proposal).diverged())
        .extracting(ReplayReport.Divergence::recordId)
        .containsExactly(second);
  }

  @Test
  void theSameOutcomeWithOtherValuesNamesTheFirstPartThatDiffers() {
    pantry.send(fill("a", 10), pour("a", "b", 3));

    assertThat(
            differences(
                Pantry.PROGRAM.replace(
                    "Poured: {grams: input.grams}", "Poured: {grams: input.grams * 2}"),
                "/payload/grams"))
        .containsExactly("events 3 6");
    assertThat(
            differences(
                Pantry.PROGRAM.replace("self.grams - input.grams", "self.grams - 1"),
                "/changed/grams"))
        .containsExactly("changes 7 9");
  }

  @Test
  void newNamesAndMessagesAreNoDivergence() {
    pantry.send(jar(null), fill("a", 3), pour("a", "b", 1));
    pantry.send(pour("a", "b", 99));

    assertThat(replay(Pantry.RENAMED.replace("Too little is left.", "Not enough.")))
        .extracting(ReplayReport::identical, ReplayReport::diverged)
        .containsExactly(3L, List.of());
  }

  @Test
  void listsABoundedPartOfWhatDivergesAndCountsAll() {
    for (int count = 0; count < ReplayReport.MAX_LISTED + 5; count++) {
      pantry.send(fill("a", 1));
    }

    ReplayReport report = replay(Pantry.PROGRAM.replace("value: 100}", "value: 0}"));
    assertThat(report.diverged()).hasSize(ReplayReport.MAX_LISTED);
    assertThat(report.divergedCount())
        .isEqualTo(ReplayReport.MAX_LISTED + 5)
        .isEqualTo(report.rules().get(0).count());
  }

  @Test
  void isForTheTenantsAuditorsAlone() {
    assertThatThrownBy(() -> replay(ANN, null, Pantry.PROGRAM)).hasMessageContaining(Roles.AUDITOR);
    assertThat(replay(OTHER_AUDITOR, null, Pantry.PROGRAM).replayed()).isZero();
    assertThatThrownBy(() -> replay(OTHER_AUDITOR, List.of(pantry.stocked), Pantry.PROGRAM))
        .hasMessageContaining("no record");
  }

  private Stream<String> differences(String proposal, String path) {
    return replay(proposal).diverged().stream()
        .map(
            found ->
                found.aspect()
                    + " "
                    + Json.tree(found.was().detail()).at(path)
                    + " "
                    + Json.tree(found.now().detail()).at(path));
  }

  private ReplayReport replay(String proposal) {
    return replay(AUDITOR, null, proposal);
  }

  private ReplayReport replay(Actor actor, List<String> records, String proposal) {
    return replayer.replay(
        new ReplayRecords(actor, records, AnyValue.of(proposal)), ProgressListener.NONE);
  }
}
