package dev.docket.internal.action.decision.pipeline;

import static dev.docket.testing.DecisionHarness.command;
import static dev.docket.testing.DecisionHarness.json;
import static dev.docket.testing.DecisionHarness.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionRecord;
import dev.docket.decision.PolicyQuestion;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.Remedy;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.testing.DecisionHarness;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Who may do what, and which refusal comes first. */
class CheckOrderTest {
  private static final EffectiveBlueprint LIBRARY =
      DecisionHarness.link(
          """
          blueprint: library
          roles: [clerk, reader]
          facets:
            shelvable:
              params: {by: {type: string}}
              fields: {shelved: {type: boolean, default: false}}
              actions:
                shelve: {roles: ["*"], allow: params.by in actor.roles, set: {shelved: "true"}}
          modules:
            lib:
              errors:
                WITHDRAWN: {status: 410, message: The book is withdrawn., remedies: [{type: contact, label: Ask the harness}]}
              policies:
                short: {check: input.days <= 30}
                screened: {use: screening@1, with: {list: banned}}
              entities:
                reader:
                  label: Reader
                  facets:
                    identity:
                      fields: {login: {type: string}}
                      actions: {create: {roles: [clerk]}}
                book:
                  label: Book
                  guards:
                    inStock: {check: "!self.withdrawn", error: WITHDRAWN, except: [create, update]}
                  facets:
                    identity:
                      fields:
                        keeper: {type: string}
                        pages: {type: integer}
                        withdrawn: {type: boolean, default: false}
                      actions: {create: {roles: [clerk]}, update: {roles: [clerk]}}
                    shelf: {use: shelvable, with: {by: clerk}}
                    loan:
                      lifecycle: status
                      fields:
                        status: {type: enum, choices: [free, out], default: free}
                        days: {type: integer, max: 20}
                        next: {type: ref, to: lib.reader, allow: ref.login == actor.id}
                      actions:
                        lend:
                          roles: [clerk, reader]
                          allow: self.keeper == actor.id
                          input:
                            to: {type: ref, to: lib.reader, required: true, allow: ref.login == actor.id}
                            days: {type: integer, required: true}
                          policies: [short, screened]
                          from: [free]
                          to: out
                          rules:
                            week: {check: input.days >= 7}
                            even: {check: input.days % 2 == 0}
                          evidence:
                            card: {when: input.days > 10, mediaTypes: [application/pdf, image/*], maxBytes: 100}
                          set: {days: input.days}
                        seize: {to: out}
                        reserve: {roles: [clerk], input: {reader: {type: ref, to: lib.reader}}, set: {next: input.reader}}
                        giveBack: {roles: [clerk], from: [out], to: free}
                        weigh: {roles: [clerk], rules: {thin: {check: 100 / self.pages > 1}}}
                        recall: {roles: [clerk], then: [{action: lib.book.loan.seize, id: self.id}]}
                        arrange:
                          roles: ["*"]
                          input: {to: {type: ref, to: lib.reader}, days: {type: integer}}
                          then: [{action: lib.book.loan.lend, id: self.id, payload: {to: input.to, days: input.days}}]
          """);
  private static final String LEND = "lib.book.loan.lend";

  private final DecisionHarness harness = new DecisionHarness(LIBRARY);

  @BeforeEach
  void aBookAndTwoReaders() {
    harness.commit(
        command("lib.reader.create", "me", "{'login':'cleo'}"),
        command("lib.reader.create", "other", "{'login':'otto'}"),
        command("lib.book.create", "b", "{'keeper':'cleo'}"));
  }

  @Test
  void theFirstFailingStageDecides() {
    harness.commit(
        command("lib.book.loan.recall", "b"),
        command("lib.book.update", "b", "{'withdrawn':true,'keeper':'kim'}"));
    harness.as("cleo");
    assertThat(lend("gone", 9L, "{'to':'nobody'}")).isEqualTo("ACCESS_DENIED roles");
    harness.as("cleo", "clerk");
    assertThat(lend("gone", 9L, "{'to':'nobody'}")).isEqualTo("PAYLOAD_INVALID payload");
    assertThat(lend("gone", 9L, "{'to':'nobody','days':31}")).isEqualTo("NOT_FOUND target");
    assertThat(lend("b", 9L, "{'to':'nobody','days':31}"))
        .isEqualTo("REFERENCE_MISSING references");
    assertThat(lend("b", 9L, "{'to':'me','days':31}")).isEqualTo("ACCESS_DENIED allow");
    harness.commit("lib.book.update", "b", "{'keeper':'cleo'}");
    assertThat(lend("b", 9L, "{'to':'other','days':31}")).isEqualTo("ACCESS_DENIED allow");
    assertThat(lend("b", 9L, "{'to':'me','days':31}")).isEqualTo("VERSION_CONFLICT ifVersion");
    assertThat(lend("b", 4L, "{'to':'me','days':31}")).isEqualTo("POLICY_DENIED policies");
    assertThat(lend("b", null, "{'to':'me','days':21}")).isEqualTo("WITHDRAWN guards");
    harness.commit("lib.book.update", "b", "{'withdrawn':false}");
    assertThat(lend("b", null, "{'to':'me','days':21}")).isEqualTo("INVALID_TRANSITION lifecycle");
    harness.commit(command("lib.book.loan.giveBack", "b"));
    assertThat(lend("b", null, "{'to':'me','days':21}")).isEqualTo("RULE_FAILED rules");
    assertThat(lend("b", null, "{'to':'me','days':22}")).isEqualTo("EVIDENCE_MISSING evidence");
    assertThat(outcome(lendWith(22, "card", "application/pdf", 10)))
        .isEqualTo("INVARIANT_VIOLATED");
    assertThat(outcome(lendWith(20, "card", "application/pdf", 10))).isEqualTo("committed");
    assertThat(harness.value("lib.book", "b", "status")).isEqualTo("out");
  }

  @Test
  void rulesRunInTheOrderWritten() {
    assertThat(harness.send(LEND, "b", "{'to':'me','days':3}").error().token())
        .isEqualTo(LEND + ".week");
  }

  @Test
  void aDeclaredErrorComesWithItsStatusAndRemedies() {
    harness.commit("lib.book.update", "b", "{'withdrawn':true}");
    Problem error = harness.send(command("lib.book.loan.recall", "b")).error();
    assertThat(error.status()).isEqualTo(410);
    assertThat(error.remedies()).extracting(Remedy::type).containsExactly("contact");
  }

  @Test
  void anActionWithNoRolesIsReachedOnlyThroughThen() {
    assertThat(outcome(harness.send(command("lib.book.loan.seize", "b"))))
        .isEqualTo("ACCESS_DENIED");
    assertThat(outcome(harness.send(command("lib.book.delete", "b")))).isEqualTo("ACCESS_DENIED");
    assertThat(outcome(harness.send(command("lib.book.loan.recall", "b")))).isEqualTo("committed");
  }

  @Test
  void thenSkipsRolesAndAllowAndNothingElse() {
    harness.as("stranger");
    assertThat(outcome(harness.send("lib.book.loan.arrange", "b", "{'to':'other','days':31}")))
        .isEqualTo("POLICY_DENIED");
    assertThat(outcome(harness.send("lib.book.loan.arrange", "b", "{'to':'other','days':3}")))
        .isEqualTo("RULE_FAILED");
    assertThat(outcome(harness.send("lib.book.loan.arrange", "b", "{'to':'other','days':12}")))
        .isEqualTo("EVIDENCE_MISSING");
    assertThat(outcome(harness.send("lib.book.loan.arrange", "b", "{'to':'other','days':8}")))
        .isEqualTo("committed");
  }

  @Test
  void aFieldsAllowHoldsWhenASetFillsIt() {
    assertThat(outcome(harness.send("lib.book.loan.reserve", "b", "{'reader':'other'}")))
        .isEqualTo("ACCESS_DENIED");
    assertThat(outcome(harness.send("lib.book.loan.reserve", "b", "{'reader':'me'}")))
        .isEqualTo("committed");
  }

  @Test
  void aReusableFacetReadsItsParameters() {
    assertThat(outcome(harness.as("rae", "reader").send(command("lib.book.shelf.shelve", "b"))))
        .isEqualTo("ACCESS_DENIED");
    assertThat(outcome(harness.as("cleo", "clerk").send(command("lib.book.shelf.shelve", "b"))))
        .isEqualTo("committed");
  }

  @Test
  void anExpressionThatFailsIsNoPass() {
    assertThat(outcome(harness.send(command("lib.book.loan.weigh", "b"))))
        .isEqualTo("EXPRESSION_FAILED");
    harness.commit("lib.book.update", "b", "{'pages':0}");
    Problem error = harness.send(command("lib.book.loan.weigh", "b")).error();
    assertThat(tuple(error.code(), error.token()))
        .isEqualTo(tuple("EXPRESSION_FAILED", "lib.book.loan.weigh.thin"));
  }

  @Test
  void aBoundPolicyIsAskedWithTheInstanceAndTheInput() {
    harness.policy = question -> false;
    Problem error = harness.send(LEND, "b", "{'to':'me','days':8}").error();
    assertThat(tuple(error.code(), error.token()))
        .isEqualTo(tuple("POLICY_DENIED", "lib.screened"));
    PolicyQuestion question = harness.policyQuestions.get(0);
    assertThat(question.input()).isEqualTo(json("{'to':'me','days':8}"));
    assertThat(question.with()).isEqualTo(json("{'list':'banned'}"));
    assertThat(question.self().get("keeper").asString()).isEqualTo("cleo");
  }

  @Test
  void anAdaptersFaultIsNoRefusal() {
    var violation = ErrorCode.ADAPTER_UNAVAILABLE.refusal("Down.");
    harness.policy =
        question -> {
          throw violation;
        };
    assertThatThrownBy(() -> harness.send(LEND, "b", "{'to':'me','days':8}")).isSameAs(violation);
  }

  @Test
  void evidenceIsHeldToItsDeclaration() {
    assertThat(outcome(lendWith(12, "card", "text/plain", 10))).isEqualTo("EVIDENCE_INVALID");
    assertThat(outcome(lendWith(12, "card", "application/pdf", 101))).isEqualTo("EVIDENCE_INVALID");
    assertThat(outcome(lendWith(12, "card", "application/pdf", 0))).isEqualTo("EVIDENCE_INVALID");
    assertThat(outcome(lendWith(8, "selfie", "image/png", 10))).isEqualTo("EVIDENCE_INVALID");
    assertThat(lendWith(8, "card", "Image/PNG; x=y", 100).evidence())
        .extracting(ActionRecord.Evidence::sha256)
        .containsExactly("abc");
  }

  @Test
  void anUnknownActionIsAnsweredWithTheNearestName() {
    Problem error = harness.send(command("lib.book.loan.lned", "b")).error();
    assertThat(error.code()).isEqualTo("NOT_FOUND");
    assertThat(error.message()).contains("Did you mean " + LEND + "?");
  }

  @Test
  void onlyTheStandardActionsHaveAliases() {
    assertThat(
            Stream.of("lib.book.update", "lib.book.lend", "lib.map.create", "create")
                .map(name -> ActionAliases.normalise(LIBRARY, name)))
        .containsExactly("lib.book.identity.update", "lib.book.lend", "lib.map.create", "create");
  }

  @Test
  void aProbeSaysWhatStandsInTheWayWhateverIsSent() {
    assertThat(harness.probe(LEND, "b")).isEmpty();
    assertThat(harness.policyQuestions).isEmpty();
    assertThat(harness.probe("lib.book.create", null)).isEmpty();
    assertThat(harness.probe("lib.book.loan.giveBack", null)).isEmpty();
    assertThat(harness.probe("lib.book.loan.giveBack", "b").map(Problem::code))
        .contains("INVALID_TRANSITION");
    assertThat(harness.probe(LEND, "gone").map(Problem::code)).contains("NOT_FOUND");
    assertThat(harness.as("otto", "reader").probe(LEND, "b").map(Problem::code))
        .contains("ACCESS_DENIED");
    assertThat(harness.probe(LEND, null)).isEmpty();
  }

  private String lend(String id, Long ifVersion, String payload) {
    Decision decision =
        harness.send(
            new Submission.Command(LEND, id, ifVersion, (ObjectNode) json(payload), Map.of()));
    List<Trace.CheckResult> findings = harness.last.trace().checks();
    return outcome(decision) + " " + findings.get(findings.size() - 1).stage().wireName();
  }

  private Decision lendWith(int days, String name, String mediaType, long bytes) {
    var payload = (ObjectNode) json("{'to':'me','days':" + days + "}");
    return harness.send(
        new Submission.Command(
            LEND,
            "b",
            null,
            payload,
            Map.of(name, new Submission.Document(mediaType, "abc", bytes))));
  }
}
