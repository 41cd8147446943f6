package dev.docket.internal.action.decision.pipeline;

import static dev.docket.testing.DecisionHarness.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Roles;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.testing.DecisionHarness;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

class EraseTest {
  private static final EffectiveBlueprint PROGRAM =
      DecisionHarness.link(
          """
          blueprint: erasing
          roles: [clerk]
          modules:
            m:
              entities:
                person:
                  facets:
                    identity:
                      fields:
                        name: {type: string, required: true, immutable: true, unique: true, personal: true}
                        phone: {type: string, personal: true}
                        shout: {type: string, required: true, derive: self.name + '!'}
                        debt: {type: integer, default: 0}
                      invariants:
                        reachable: {check: has(self.phone)}
                        bounded: {check: self.debt < 10}
                      actions:
                        create: {roles: [clerk]}
                        update:
                          roles: [clerk]
                          emit:
                            Seen: {name: self.name, debt: self.debt}
                            Greeted: {when: self.name != ''}
                        delete: {roles: [clerk]}
                        erase:
                          roles: [clerk]
                          rules:
                            settled: {check: self.debt == 0}
                        leave:
                          roles: [clerk]
                          then: [{action: delete}, {action: erase}]
                board:
                  facets:
                    identity:
                      actions:
                        erase: {roles: [clerk]}
          """);

  private final DecisionHarness docket = new DecisionHarness(PROGRAM);

  @BeforeEach
  void createAnn() {
    docket.commit("m.person.create", "a", "{'name': 'Ann', 'phone': '1'}");
  }

  @Test
  void itClearsPersonalValuesAndFreesUniqueOnes() {
    assertThat(docket.commit("m.person.erase", "a", "{}").changes())
        .singleElement()
        .matches(Decision.Change::erases);

    assertThat(
            Stream.of("name", "phone", "shout", "debt")
                .map(field -> docket.value("m.person", "a", field)))
        .containsExactly(null, null, null, "0");
    docket.commit("m.person.create", "b", "{'name': 'Ann', 'phone': '1'}");
  }

  @Test
  void rolesAndRulesHoldItBackButNotFromARestorer() {
    docket.commit("m.person.update", "a", "{'debt': 1}");

    assertThat(outcome(docket.send("m.person.erase", "a", "{}"))).isEqualTo("RULE_FAILED");
    assertThat(outcome(docket.as("x", Roles.RESTORER).send("m.person.erase", "a", "{}")))
        .isEqualTo("ACCESS_DENIED");
    docket.as(Roles.SYSTEM, Roles.RESTORER).commit("m.person.erase", "a", "{}");
    assertThat(docket.value("m.person", "a", "name")).isNull();
  }

  @Test
  void anErasedInstanceCanStillBeChangedAndDeleted() {
    docket.commit("m.person.erase", "a", "{}");

    assertThat(docket.commit("m.person.update", "a", "{'debt': 2}").events())
        .extracting(Decision.EmittedEvent::payload)
        .containsExactly((ObjectNode) DecisionHarness.json("{'debt': 2, 'name': null}"));
    assertThat(outcome(docket.send("m.person.update", "a", "{'debt': 20}")))
        .isEqualTo("INVARIANT_VIOLATED");
    docket.commit("m.person.delete", "a", "{}");
  }

  @Test
  void anInvariantStillBindsThoseWhoWereNotErased() {
    assertThat(outcome(docket.send("m.person.update", "a", "{'phone': null}")))
        .isEqualTo("INVARIANT_VIOLATED");
    assertThat(outcome(docket.send("m.person.create", "b", "{'name': 'Bo'}")))
        .isEqualTo("INVARIANT_VIOLATED");
  }

  @Test
  void itReachesADeletedInstanceButNotOneThatNeverWas() {
    docket.commit("m.person.identity.leave", "a", "{}");

    assertThat(docket.commit("m.person.erase", "a", "{}").results().get(0).version()).isEqualTo(4);
    assertThat(docket.row("m.person", "a").deleted()).isTrue();
    assertThat(outcome(docket.send("m.person.erase", "b", "{}"))).isEqualTo("NOT_FOUND");
  }

  @Test
  void whereNothingIsPersonalItIsAnOrdinaryAction() {
    assertThat(PROGRAM.actions().get("m.board.identity.erase").kind())
        .isEqualTo(ActionDeclaration.Kind.DOMAIN);
  }
}
