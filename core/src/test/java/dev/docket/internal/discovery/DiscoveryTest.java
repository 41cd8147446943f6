package dev.docket.internal.discovery;

import static dev.docket.internal.discovery.LibraryProgram.DISCOVERY;
import static dev.docket.testing.DecisionHarness.CLERK;
import static dev.docket.testing.DecisionHarness.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.EntityEntry.FieldEntry;
import dev.docket.discovery.GetCapabilities;
import dev.docket.discovery.InputEntry;
import dev.docket.discovery.Manifest;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DiscoveryTest {
  private static final String LOAN = "lending.loan";
  private static final String RENEW = "lending.loan.term.renew";
  private static final Actor ANN = Actor.of("ann", "t", "reader");
  private static final Actor AUDITOR = Actor.of("aud", "t", Roles.AUDITOR);

  private final DecisionHarness harness = new DecisionHarness(LibraryProgram.PROGRAM);

  @BeforeEach
  void lendABook() {
    harness.commit("people.member.identity.create", "ann", "{'name': 'Ann'}");
    harness.commit("lending.loan.identity.create", "l1", "{'member': 'ann', 'note': 'torn cover'}");
  }

  @Test
  void theManifestDescribesAFormWithItsConstraintsAndEvidence() {
    ActionEntry giveBack = action(DISCOVERY.manifest(ANN), "lending.loan.term.giveBack");

    assertThat(Json.tree(giveBack).at("/inputs/0/of/fields/0"))
        .isEqualTo(
            json(
                """
                {'name': 'amount', 'label': 'Amount', 'type': 'decimal', 'scale': 2, 'min': '0.01',
                 'required': true, 'nullable': false, 'token': '%s'}
                """
                    .formatted(giveBack.inputs().get(0).of().fields().get(0).token())));
    assertThat(giveBack.from()).containsExactly("out");
    assertThat(giveBack.to()).isEqualTo("back");
    assertThat(giveBack.evidence())
        .extracting("name", "mediaTypes", "maxBytes", "conditional")
        .containsExactly(tuple("photo", List.of("image/png"), 900L, true));
  }

  @Test
  void theManifestSaysWhereAFormulaOrAnInputMayMoveALifecycle() {
    var program =
        DecisionHarness.link(
            """
            blueprint: doors
            roles: [clerk]
            modules:
              m:
                entities:
                  door:
                    facets:
                      identity:
                        fields:
                          state: {type: enum, choices: [open, shut, stuck], default: open}
                          pushes: {type: integer, default: 0}
                        lifecycle: state
                        actions:
                          update: {roles: [clerk]}
                          shut: {roles: [clerk], to: shut}
                          knock: {roles: [clerk], set: {pushes: 1}}
                          push:
                            roles: [clerk]
                            set: {state: "self.pushes > 9 ? 'stuck' : self.state"}
            """);
    var manifest = new Discovery(program, 1, List.of()).manifest(ANN);

    assertThat(List.of("update", "shut", "knock", "push"))
        .map(name -> action(manifest, "m.door.identity." + name).mayEndIn())
        .containsExactly(List.of("open", "shut", "stuck"), List.of(), List.of(), List.of("stuck"));
  }

  @Test
  void anUpdateRequiresNothingAndOffersNoImmutableField() {
    assertThat(action(DISCOVERY.manifest(CLERK), "people.member.identity.update").inputs())
        .extracting(
            InputEntry::name, InputEntry::required, InputEntry::nullable, InputEntry::defaultValue)
        .containsExactly(
            tuple("name", false, false, null),
            tuple("born", false, true, null),
            tuple("tier", false, true, null));
  }

  @Test
  void aProjectionsColumnsReachThroughRefs() {
    assertThat(DISCOVERY.manifest(CLERK).projections().get(1).fields())
        .extracting(column -> column.name() + ":" + column.type())
        .containsExactly(
            "id:string",
            "version:integer",
            "member:ref",
            "member.name:string",
            "book:string",
            "note:string",
            "status:enum");
  }

  @Test
  void onlyAdminsAndAuditorsSeeConfigurationAndExpressions() {
    assertThat(Json.text(DISCOVERY.manifest(CLERK))).doesNotContain("4711", "self.", "input.");
    assertThat(Json.text(DISCOVERY.openApi(CLERK))).doesNotContain("4711", "self.", "input.");
    for (Actor trusted : List.of(AUDITOR, Actor.of("root", "t", Roles.ADMIN))) {
      assertThat(Json.text(DISCOVERY.manifest(trusted))).contains("4711", "input.days < 30");
    }
  }

  @Test
  void theDefaultTimeZoneHasTheNameThatBrowsersKnow() {
    assertThat(DISCOVERY.manifest(CLERK).timeZone()).isEqualTo("UTC");
  }

  @Test
  void aManifestSurvivesTheWire() {
    Manifest manifest = DISCOVERY.manifest(AUDITOR);

    assertThat(Json.MAPPER.readValue(Json.text(manifest), Manifest.class)).isEqualTo(manifest);
  }

  @Test
  void capabilitiesAreCutToWhatTheCallerMayUse() {
    Manifest cut = capabilities(ANN, null, null);

    assertThat(cut.actions()).extracting(ActionEntry::action).containsExactly(RENEW);
    assertThat(cut.projections()).extracting(ProjectionEntry::projection).containsExactly("mine");
    assertThat(cut.modules()).extracting(Manifest.ModuleEntry::module).containsExactly("lending");
    assertThat(cut.entities()).extracting(EntityEntry::entity).containsExactly(LOAN);
    assertThat(cut.entities().get(0).fields())
        .extracting(FieldEntry::name)
        .containsExactly("book", "status");
  }

  @Test
  void aStrangerMayUseNothingAndAnAuditorReadsEverything() {
    Manifest stranger = capabilities(Actor.of("sam", "t"), null, null);
    Manifest auditor = capabilities(AUDITOR, null, null);

    assertThat(
            List.of(
                stranger.modules(),
                stranger.entities(),
                stranger.projections(),
                stranger.actions()))
        .allMatch(List::isEmpty);
    assertThat(auditor.projections()).hasSize(3);
    assertThat(auditor.actions()).isEmpty();
  }

  @Test
  void anInstancesActionsSayWhyTheyAreNotAvailable() {
    assertThat(verdicts(ANN, "l1")).containsExactly("renew: available");
    assertThat(verdicts(Actor.of("bob", "t", "reader"), "l1"))
        .containsExactly("renew: ACCESS_DENIED");
    assertThat(verdicts(ANN, "l9")).containsExactly("renew: NOT_FOUND");

    harness.as("ann", "reader").commit(RENEW, "l1", "{'days': 7}");
    assertThat(verdicts(ANN, "l1")).containsExactly("renew: RENEWED_OUT");
    assertThat(verdicts(CLERK, "l1")).containsExactly("giveBack: available");

    harness.as("cleo", "clerk").commit("lending.loan.term.giveBack", "l1", "{}");
    assertThat(verdicts(CLERK, "l1")).containsExactly("giveBack: INVALID_TRANSITION");
    assertThat(Json.text(capabilities(ANN, LOAN, "l1"))).doesNotContain("torn cover", "4711");
  }

  @Test
  void aCallerWithNoActionCannotTellWhetherAnInstanceExists() {
    assertThat(capabilities(ANN, "people.member", "ann"))
        .isEqualTo(capabilities(ANN, "people.member", "nobody"));
  }

  @Test
  void aTargetMustNameAnEntity() {
    assertThatThrownBy(() -> capabilities(ANN, null, "l1"))
        .hasMessageContaining("needs its entity");
    assertThatThrownBy(() -> capabilities(ANN, "lending.lone", null))
        .hasMessageContaining("no such entity");
  }

  @Test
  void beforeTheFirstDeploymentThereIsNothingToDiscover() {
    Manifest empty = new Discovery(EffectiveBlueprint.EMPTY, 0, List.of()).manifest(ANN);

    assertThat(empty.generation()).isZero();
    assertThat(empty.actions()).isEmpty();
  }

  private Manifest capabilities(Actor actor, String entity, String id) {
    return DISCOVERY.capabilities(
        new GetCapabilities(actor, entity, id), DecisionHarness.NOW, harness.state, hidden -> {});
  }

  private List<String> verdicts(Actor actor, String id) {
    return capabilities(actor, LOAN, id).actions().stream()
        .map(
            action ->
                action.name() + ": " + (action.available() ? "available" : action.error().code()))
        .toList();
  }

  private static ActionEntry action(Manifest manifest, String name) {
    return manifest.actions().stream()
        .filter(action -> action.action().equals(name))
        .findAny()
        .orElseThrow();
  }
}
