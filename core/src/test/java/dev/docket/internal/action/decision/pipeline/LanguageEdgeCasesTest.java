package dev.docket.internal.action.decision.pipeline;

import static dev.docket.testing.DecisionHarness.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.testing.DecisionHarness;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What an author may write without a second thought, and what it then means. */
class LanguageEdgeCasesTest {
  private static final String TEXT =
      """
      blueprint: claims
      roles: [clerk]
      modules:
        c:
          errors:
            BUDGET_EXCEEDED: {message: The budget is spent., status: 409}
          entities:
            queue:
              facets:
                identity:
                  fields:
                    claims: {type: collection, of: c.claim, by: queue}
                    size: {type: integer, count: claims, required: true, default: 0}
                  actions:
                    create: {roles: [clerk]}
            claim:
              guards:
                modest: {check: "!has(input.amount) || input.amount < 1000", error: BUDGET_EXCEEDED}
              facets:
                identity:
                  fields:
                    queue: {type: ref, to: c.queue, default: general}
                    note: {type: string}
                    gist: {type: string, required: true, derive: "!has(self.note) ? '-' : self.note == '' ? null : self.note"}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk], from: open}
                    delete:
                      roles: [clerk]
                      rules: {unnoted: {check: self.note == null, error: ACCESS_DENIED}}
                review:
                  fields:
                    state: {type: enum, choices: [open, shut], default: open}
                    number: {type: integer, immutable: true}
                  lifecycle: state
                  actions:
                    shut: {roles: [clerk], to: shut, set: {number: "next('claims')"}}
                payment:
                  fields:
                    stage: {type: enum, choices: [due, paid], default: due}
                    points: {type: integer, default: 0}
                  lifecycle: stage
                  actions:
                    earn:
                      roles: [clerk]
                      input: {amount: {type: decimal, scale: 2, required: true}}
                      set: {points: input.amount / 10}
                    pass:
                      roles: [clerk]
                      input: {share: {type: decimal, scale: 2, required: true}}
                      then:
                        - action: c.claim.payment.add
                          payload: {one: input.share, rows: "[{'n': round(input.share * 2, 0)}]"}
                    add:
                      input:
                        one: {type: integer, required: true}
                        rows: {type: list, of: {required: true, fields: {n: {type: integer}}}}
                      set: {points: "input.one + input.rows.map(r, r.n).sum()"}
              projections:
                blank: {roles: [clerk], fields: [note], where: self.note == null, sort: -note}
      """;
  private static final EffectiveBlueprint CLAIMS = DecisionHarness.link(TEXT);

  private final DecisionHarness harness = new DecisionHarness(CLAIMS);

  @BeforeEach
  void aClaim() {
    harness.commit("c.queue.create", "general", "{}");
    harness.commit("c.claim.create", "a", "{}");
  }

  @Test
  void aRefsDefaultNamesAnInstanceThatMustExist() {
    assertThat(harness.value("c.queue", "general", "size")).isEqualTo("1");
    assertThat(outcome(new DecisionHarness(CLAIMS).send("c.claim.create", "a", "{}")))
        .isEqualTo("REFERENCE_MISSING");
  }

  @Test
  void fromMayTestTheLifecycleOfAnotherFacetWhichToCannotMove() {
    harness.commit("c.claim.update", "a", "{'note':'early'}");
    harness.commit("c.claim.review.shut", "a", "{}");

    assertThat(outcome(harness.send("c.claim.update", "a", "{'note':'late'}")))
        .isEqualTo("INVALID_TRANSITION");
    assertThatThrownBy(() -> DecisionHarness.link(TEXT.replace("from: open", "to: open")))
        .hasMessageContaining("'to' needs a 'lifecycle' in this facet");
    assertThatThrownBy(() -> DecisionHarness.link(TEXT.replace("[due, paid]", "[due, open]")))
        .hasMessageContaining("just one in the entity");
  }

  @Test
  void anImmutableFieldThatStartsEmptyOutsideIdentityIsWrittenOnce() {
    harness.commit("c.claim.review.shut", "a", "{}");

    assertThat(harness.send("c.claim.review.shut", "a", "{}").error().message())
        .isEqualTo("number cannot be changed.");
    assertThat(harness.value("c.claim", "a", "number")).isEqualTo("1");
  }

  @Test
  void aDecimalIsRoundedHalfEvenIntoAnIntegerField() {
    harness.commit("c.claim.payment.earn", "a", "{'amount':'25'}");

    assertThat(harness.value("c.claim", "a", "points")).isEqualTo("2");
  }

  @Test
  void aFurtherCommandsIntegerInputTakesAWholeDecimalAndNoOther() {
    harness.commit("c.claim.payment.pass", "a", "{'share':'3.00'}");

    assertThat(harness.value("c.claim", "a", "points")).isEqualTo("9");
    assertThat(outcome(harness.send("c.claim.payment.pass", "a", "{'share':'3.50'}")))
        .isEqualTo("PAYLOAD_INVALID");
  }

  @Test
  void aGuardMayAskForAnInputThatOnlySomeActionsTake() {
    Problem error = harness.send("c.claim.payment.earn", "a", "{'amount':1000}").error();

    assertThat(error.message()).isEqualTo("The budget is spent.");
    assertThat(error.status()).isEqualTo(409);
    assertThatThrownBy(
            () -> DecisionHarness.link(TEXT.replace("has(input.amount)", "has(input.amuont)")))
        .hasMessageContaining("has no field 'amuont'");
  }

  @Test
  void aRuleMayCompareWithNullAndGiveOneOfDocketsOwnCodes() {
    harness.commit("c.claim.update", "a", "{'note':'keep'}");
    Problem error = harness.send("c.claim.delete", "a", "{}").error();

    assertThat(error.code()).isEqualTo("ACCESS_DENIED");
    assertThat(error.status()).isEqualTo(403);
    harness.commit("c.claim.update", "a", "{'note':null}");
    harness.commit("c.claim.delete", "a", "{}");
  }

  @Test
  void aRequiredDerivedFieldCannotComeToNull() {
    Problem error = harness.send("c.claim.update", "a", "{'note':''}").error();

    assertThat(error.token()).isEqualTo("c.claim.identity.gist");
    assertThat(harness.value("c.claim", "a", "gist")).isEqualTo("-");
  }

  @Test
  void aStepWithoutAnIdActsOnTheSameInstance() {
    Decision decision = harness.commit("c.claim.payment.pass", "a", "{'share':1}");

    assertThat(decision.changes()).extracting(change -> change.after().id()).containsExactly("a");
  }
}
