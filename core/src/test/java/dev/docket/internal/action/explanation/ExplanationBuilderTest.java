package dev.docket.internal.action.explanation;

import static dev.docket.internal.action.explanation.WalletProgram.PAY;
import static dev.docket.testing.DecisionHarness.command;
import static dev.docket.testing.DecisionHarness.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionRequest;
import dev.docket.decision.Stage;
import dev.docket.explanation.Explanation;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ExplanationBuilderTest {
  private final DecisionHarness harness = WalletProgram.open("ann", "100");

  @Test
  void aRefusalIsPutInTheProgramsWordsAndAnAuditorIsToldTheValue() {
    harness.send(PAY, "a", "{'to':'b','amount':100.01}");
    String summary =
        "cleo asked for “Pay” on Wallet a. It was refused: The wallet does not hold enough.";
    assertThat(explain(Viewer.REQUESTER).summary()).isEqualTo(summary);
    Explanation audited = explain(Viewer.AUDITOR);
    assertThat(audited.summary())
        .isEqualTo(summary + " What decided it: the balance of Wallet a would have been -0.01.");
    Explanation.Check failed = audited.checks().get(audited.checks().size() - 1);
    assertThat(
            tuple(
                failed.stage(),
                failed.token(),
                failed.passed(),
                Json.tree(failed.values()).get("self.balance").asString()))
        .isEqualTo(tuple(Stage.INVARIANTS, "w.wallet.funds.covered", false, "-0.01"));
    assertThat(audited.changes()).isEmpty();
  }

  @Test
  void aCommitListsItsChangesWithValuesForAnAuditorAlone() {
    harness.commit(PAY, "a", "{'to':'b','amount':30}");
    assertThat(explain(Viewer.REQUESTER).summary())
        .isEqualTo(
            "cleo asked for “Pay” on Wallet a. Every check passed, and Wallet a was changed and Wallet b was changed.");
    assertThat(Json.tree(explain(Viewer.AUDITOR).changes()).get(0))
        .isEqualTo(
            json(
                "{'entity':'w.wallet','id':'a','field':'balance','before':'100.00','after':'70.00'}"));
    assertThat(Json.tree(explain(Viewer.REQUESTER).changes()))
        .isEqualTo(
            json(
                "[{'entity':'w.wallet','id':'a','field':'balance'},{'entity':'w.wallet','id':'b','field':'balance'}]"));
  }

  @Test
  void aPartialRequestSaysHowFarItGot() {
    var work =
        List.of(
            command(PAY, "a", "{'to':'b','amount':60}"),
            command(PAY, "a", "{'to':'b','amount':60}"));
    harness.send(new Submission(work, ActionRequest.Atomicity.COMMAND, 0, null));
    assertThat(explain(Viewer.REQUESTER).summary())
        .isEqualTo(
            "cleo asked for 2 commands. The first was carried out, but command 2 was refused at “Pay” on Wallet a: The wallet does not hold enough.");
    assertThat(explain(Viewer.AUDITOR).changes()).hasSize(2);
  }

  @Test
  void aDeleteTellsARequesterNothingOfWhichFieldsWereSet() {
    harness.commit(command("w.wallet.delete", "b"));
    assertThat(explain(Viewer.REQUESTER).changes())
        .extracting(Explanation.Change::field)
        .containsExactly("id");
    assertThat(explain(Viewer.AUDITOR).changes())
        .extracting(Explanation.Change::field)
        .contains("owner", "tag", "id");
  }

  @Test
  void aRequesterSeesWhatTheySentEvenWhereThenPassesItOn() {
    harness.commit(PAY, "a", "{'to':'b','amount':30}");
    assertThat(rules())
        .extracting(Explanation.Check::id, check -> Json.tree(check.values()))
        .containsExactly(
            tuple("a", json("{'input.to':'b'}")), tuple("b", json("{'input.amount':'30.00'}")));
  }

  @Test
  void aLuckyGuessAtAStoredValueIsNotConfirmed() {
    harness.commit("w.wallet.update", "a", "{'feesTo':'b'}");
    harness.commit(PAY, "a", "{'to':'b','amount':30}");
    Explanation.Check fee = rules().get(2);
    assertThat(tuple(fee.id(), Json.tree(fee.values()))).isEqualTo(tuple(null, json("{}")));
  }

  /** Every stored text and id but a and b holds the word, and every stored amount the digits. */
  @Property(tries = 200, seed = "7")
  void noStoredValueReachesARequester(@ForAll long seed) {
    var random = new java.util.Random(seed);
    DecisionHarness harness = WalletProgram.open("SECRET", "777777");
    harness.commit(
        command("w.wallet.create", "SECRET-fees", "{'owner':'SECRET2'}"),
        command("w.wallet.funds.add", "SECRET-fees", "{'amount':777000}"),
        command("w.wallet.update", "a", "{'feesTo':'SECRET-fees'}"));
    List<Submission.Command> commands = new ArrayList<>();
    for (int count = 1 + random.nextInt(3); count > 0; count--) {
      String id = List.of("a", "a", "a", "b", "z").get(random.nextInt(5));
      String other = List.of("b", "b", "b", "a", "z").get(random.nextInt(5));
      int amount = List.of(1, 2, 30, -1, 900_000, 4_500_000, 6_000_000).get(random.nextInt(7));
      commands.add(
          switch (random.nextInt(10)) {
            case 0 -> command("w.wallet.funds.note", id);
            case 1 -> command("w.wallet.funds.cast", id);
            case 2 -> command("w.wallet.funds.copyTag", id, "{'from':'" + other + "'}");
            case 3 -> command("w.wallet.delete", id);
            case 4 -> new Submission.Command("w.wallet.update", id, 99L, Json.object(), Map.of());
            default -> command(PAY, id, "{'to':'" + other + "','amount':" + amount + "}");
          });
    }
    harness.send(
        new Submission(commands, ActionRequest.Atomicity.values()[random.nextInt(2)], 0, null));

    assertThat(
            Json.text(
                List.of(
                    ExplanationBuilder.build(harness.last, Viewer.REQUESTER),
                    PlanBuilder.build(harness.last, Viewer.REQUESTER))))
        .doesNotContain("SECRET")
        .doesNotContainPattern("777[0-9]{3}\\.");
    if (harness.last.decision().changes().size() > 1) {
      assertThat(Json.text(PlanBuilder.build(harness.last, Viewer.AUDITOR))).contains("SECRET");
    }
  }

  private List<Explanation.Check> rules() {
    return explain(Viewer.REQUESTER).checks().stream()
        .filter(check -> check.stage() == Stage.RULES)
        .toList();
  }

  private Explanation explain(Viewer viewer) {
    return ExplanationBuilder.build(harness.last, viewer);
  }
}
