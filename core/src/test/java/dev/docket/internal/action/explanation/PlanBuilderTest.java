package dev.docket.internal.action.explanation;

import static dev.docket.internal.action.explanation.WalletProgram.PAY;
import static dev.docket.testing.DecisionHarness.command;
import static dev.docket.testing.DecisionHarness.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.explanation.Plan;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlanBuilderTest {
  private final DecisionHarness harness = WalletProgram.open("ann", "100");

  @Test
  void aPlanNamesAllThatTheRequestWouldDo() {
    harness.send(PAY, "a", "{'to':'b','amount':30}");
    Plan plan = PlanBuilder.build(harness.last, Viewer.REQUESTER);
    assertThat(plan.ok()).isTrue();
    assertThat(plan.explanation().summary()).contains("would be changed");
    assertThat(plan.commands())
        .extracting(Plan.Command::action, Plan.Command::id)
        .containsExactly(tuple(PAY, "a"), tuple("w.wallet.funds.add", "b"));
    assertThat(plan.policies())
        .extracting(Plan.Condition::token, Plan.Condition::passed)
        .containsExactly(tuple("w.sane", true));
    assertThat(plan.rules())
        .extracting(Plan.Condition::token)
        .containsExactly(PAY + ".other", "w.wallet.funds.add.positive");
    assertThat(plan.invariants())
        .extracting(Plan.Condition::token)
        .containsExactly("w.wallet.funds.covered", "people.person.identity.modest");
    assertThat(plan.locks())
        .extracting(Plan.Lock::name, Plan.Lock::id)
        .containsExactly(
            tuple("w.wallet", "a"), tuple("people.person", null), tuple("w.wallet", "b"));
    assertThat(plan.snapshots())
        .containsExactly(
            new Plan.Snapshot("w.wallet", "a", null), new Plan.Snapshot("w.wallet", "b", null));
    assertThat(plan.writes())
        .extracting(Plan.Write::fields)
        .containsExactly(List.of("balance"), List.of("balance"));
    assertThat(plan.evidence())
        .extracting(Plan.Evidence::name, Plan.Evidence::supplied)
        .containsExactly(tuple("slip", false));
    assertThat(plan.events())
        .extracting(Plan.Event::name, Plan.Event::payload)
        .containsExactly(tuple("Paid", Map.of("amount", "30.00")), tuple("Added", null));
    assertThat(plan.effects())
        .extracting(Plan.Effect::target, Plan.Effect::payload)
        .containsExactly(tuple("bank", null));
    assertThat(plan.invalidations()).containsExactly("people.person.wealth", "w.wallet.list");
  }

  @Test
  void anAuditorSeesTheInstancesAndValuesBehindIt() {
    harness.send(
        command(PAY, "a", "{'to':'b','amount':30}"),
        command("w.wallet.create", "c", "{'tag':'new'}"));
    Plan plan = PlanBuilder.build(harness.last, Viewer.AUDITOR);
    assertThat(plan.snapshots())
        .contains(
            new Plan.Snapshot("w.wallet", "a", 2L), new Plan.Snapshot("people.person", "ann1", 1L));
    assertThat(plan.locks())
        .extracting(Plan.Lock::kind, Plan.Lock::id, Plan.Lock::values)
        .contains(
            tuple("instance", "ann2", null),
            tuple("unique", null, Map.of("tag", "new")),
            tuple("sequence", null, null))
        .doesNotContain(tuple("instance", null, null), tuple("unique", null, null));
    assertThat(Json.tree(plan.effects().get(0).payload())).isEqualTo(json("{'name':'ann-one'}"));
  }

  @Test
  void aPlanRefusedEarlyStillListsWhatIsDeclared() {
    harness.send(
        command(PAY, "z", "{'to':'b','amount':30}"),
        command("w.wallet.create", null, "{'tag':'new'}"));
    Plan plan = PlanBuilder.build(harness.last, Viewer.REQUESTER);
    assertThat(tuple(plan.ok(), plan.error().code())).isEqualTo(tuple(false, "NOT_FOUND"));
    assertThat(plan.commands())
        .extracting(Plan.Command::id, Plan.Command::reached)
        .containsExactly(
            tuple("z", true), tuple("b", false), tuple(null, false), tuple(null, false));
    assertThat(plan.rules()).extracting(Plan.Condition::passed).containsExactly(null, null);
    assertThat(plan.locks()).extracting(Plan.Lock::kind).contains("unique", "sequence");
    assertThat(plan.effects())
        .extracting(Plan.Effect::name, Plan.Effect::reached)
        .containsExactly(tuple("tell", false));
    assertThat(plan.results()).isEmpty();
  }

  @Test
  void anUnknownActionResolvesToNothing() {
    harness.send(command("w.wallet.fly", "a"));
    Plan plan = PlanBuilder.build(harness.last, Viewer.AUDITOR);
    assertThat(plan.commands()).isEmpty();
    assertThat(plan.explanation().summary()).contains("There is no action w.wallet.fly.");
  }
}
