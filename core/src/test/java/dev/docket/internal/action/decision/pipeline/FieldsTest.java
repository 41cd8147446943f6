package dev.docket.internal.action.decision.pipeline;

import static dev.docket.testing.DecisionHarness.command;
import static dev.docket.testing.DecisionHarness.outcome;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionResult;
import dev.docket.error.Problem;
import dev.docket.error.Remedy;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Payloads, the standard actions, and what a write must meet. */
class FieldsTest {
  private static final EffectiveBlueprint STORE =
      DecisionHarness.link(
          """
          blueprint: store
          roles: [clerk]
          timeZone: Asia/Tokyo
          modules:
            s:
              entities:
                item:
                  label: Item
                  facets:
                    identity:
                      unique: [[row, bin]]
                      fields:
                        name: {type: string, required: true, maxLength: 8}
                        code: {type: string, unique: caseInsensitive}
                        serial: {type: string, immutable: true}
                        row: {type: integer}
                        bin: {type: integer}
                        colour: {type: enum, choices: [red, blue], default: red}
                        twin: {type: ref, to: s.item}
                        number: {type: integer, initial: "next('items')"}
                        by: {type: string, initial: actor.id}
                        day: {type: date, initial: today}
                        per: {type: integer, default: 1}
                        share: {type: decimal, scale: 2, derive: 1.0 / self.per}
                      actions:
                        create: {roles: [clerk], rules: {small: {check: "!has(self.share) || self.share > 0.1"}}}
                        update: {roles: [clerk]}
                        delete: {roles: [clerk], output: {name: self.name}}
                    price:
                      fields:
                        net: {type: decimal, scale: 2, default: 1, min: 0}
                        old: {type: decimal, scale: 2, default: 2}
                        note: {type: string, default: new}
                        like: {type: ref, to: s.item}
                      actions:
                        swap: {roles: [clerk], set: {net: self.old, old: self.net}, output: {was: before.net, is: self.net}}
                        scale:
                          roles: [clerk]
                          input: {by: {type: decimal, scale: 3, default: 1}}
                          set: {net: self.net * input.by}
                        forget: {roles: [clerk], set: {note: "null"}}
                        liken: {roles: [clerk], input: {id: {type: string}}, set: {like: input.id}}
                        compare:
                          roles: [clerk]
                          input:
                            rows:
                              type: list
                              maxItems: 3
                              of: {fields: {item: {type: ref, to: s.item, required: true}, count: {type: integer, min: 1, default: 1}}}
                          output: {total: "input.rows.map(r, r.item.net * r.count).sum()", rows: input.rows}
          """);
  private static final String CREATE = "s.item.create";
  private static final String UPDATE = "s.item.update";

  private final DecisionHarness harness = new DecisionHarness(STORE);

  @BeforeEach
  void anItem() {
    harness.commit(
        CREATE, "a", "{'name':'Awl','code':'Straße','serial':'1','row':1,'bin':1,'colour':'blue'}");
  }

  @Test
  void createFillsInDefaultsInitialValuesAndAnId() {
    ActionResult result =
        harness.commit(CREATE, null, "{'name':'Bit','colour':null}").results().get(0);
    assertThat(tuple(result.action(), result.version()))
        .isEqualTo(tuple("s.item.identity.create", 1L));
    assertThat(
            Stream.of("colour", "net", "number", "by", "day", "share")
                .map(field -> harness.value("s.item", result.id(), field)))
        .containsExactly("red", "1.00", "2", "cleo", "2026-03-02", "1.00");
  }

  @Test
  void allOfAPayloadsFaultsComeTogether() {
    Problem error =
        harness
            .send(
                CREATE, "", "{'row':1.5,'colour':'green','nmae':'x','net':1,'number':7,'share':1}")
            .error();
    assertThat(error.code()).isEqualTo("PAYLOAD_INVALID");
    assertThat(error.remedies())
        .extracting(Remedy::field)
        .containsExactly("id", "colour", "name", "row", "net", "nmae", "number", "share");
    assertThat(Json.tree(error.details()).get("fields").get(5).get("message").asString())
        .endsWith("did you mean name?");
    assertThat(harness.send(CREATE, "b", "{}").error().token())
        .isEqualTo(STORE.entity("s.item").field("name").token());
  }

  @Test
  void onlyCreateGoesWithoutAnId() {
    assertThat(harness.send(UPDATE, null, "{}").error().message()).isEqualTo("id is required.");
  }

  @Test
  void faultsInAListNameTheirRow() {
    Problem error =
        harness
            .send("s.item.price.compare", "a", "{'rows':[{'item':'a','count':0},null,{'extra':1}]}")
            .error();
    assertThat(error.remedies())
        .extracting(Remedy::field)
        .containsExactly("rows[0].count", "rows[1]", "rows[2].item", "rows[2].extra");
    assertThat(
            harness.send("s.item.price.compare", "a", "{'rows':[{},{},{},{}]}").error().message())
        .contains("at most 3 items");
  }

  @Test
  void refsInAListMustExistAndReadAsInstances() {
    Problem error =
        harness.send("s.item.price.compare", "a", "{'rows':[{'item':'a'},{'item':'z'}]}").error();
    assertThat(tuple(error.code(), error.remedies().get(0).field()))
        .isEqualTo(tuple("REFERENCE_MISSING", "rows[1].item"));
    assertThat(
            Json.tree(
                harness
                    .commit(
                        "s.item.price.compare",
                        "a",
                        "{'rows':[{'item':'a'},{'item':'a','count':2}]}")
                    .results()
                    .get(0)
                    .output()))
        .isEqualTo(
            DecisionHarness.json(
                "{'total':'3.00','rows':[{'item':'a','count':1},{'item':'a','count':2}]}"));
  }

  @Test
  void updateKeepsWhatIsAbsentAndClearsWhatIsNull() {
    harness.commit(UPDATE, "a", "{'code':null}");
    assertThat(
            Stream.of("name", "colour", "code").map(field -> harness.value("s.item", "a", field)))
        .containsExactly("Awl", "blue", null);
  }

  @Test
  void updateReachesNoImmutableInitialOrForeignFieldAndClearsNoRequiredOne() {
    for (String payload :
        List.of("{'serial':'2'}", "{'by':'x'}", "{'net':3}", "{'name':null}", "{'version':9}")) {
      assertThat(outcome(harness.send(UPDATE, "a", payload)))
          .as(payload)
          .isEqualTo("PAYLOAD_INVALID");
    }
  }

  @Test
  void theVersionRisesOnlyWithAChange() {
    Decision same =
        harness.commit(command(UPDATE, "a", "{'name':'Awl'}"), command("s.item.price.scale", "a"));
    assertThat(same.changes()).isEmpty();
    assertThat(same.affected()).isEmpty();
    assertThat(
            harness
                .commit(
                    command(UPDATE, "a", "{'row':2,'bin':2}"), command("s.item.price.swap", "a"))
                .results())
        .extracting(ActionResult::version)
        .containsExactly(2L, 3L);
  }

  @Test
  void everySetSeesTheStateBeforeTheAction() {
    assertThat(
            Json.tree(harness.commit(command("s.item.price.swap", "a")).results().get(0).output()))
        .isEqualTo(DecisionHarness.json("{'was':'1.00','is':'2.00'}"));
    assertThat(harness.value("s.item", "a", "old")).isEqualTo("1.00");
  }

  @Test
  void inputIsNeverRoundedAndAStoredResultIsRoundedHalfEven() {
    assertThat(outcome(harness.send("s.item.price.scale", "a", "{'by':1.0051}")))
        .isEqualTo("PAYLOAD_INVALID");
    harness.commit("s.item.price.scale", "a", "{'by':1.025}");
    assertThat(harness.value("s.item", "a", "net")).isEqualTo("1.02");
  }

  @Test
  void aSetMeetsItsFieldsConstraints() {
    Problem error = harness.send("s.item.price.scale", "a", "{'by':-1}").error();
    assertThat(tuple(error.code(), error.message()))
        .isEqualTo(tuple("INVARIANT_VIOLATED", "net must be at least 0."));
    assertThat(outcome(harness.send("s.item.price.liken", "a", "{'id':'z'}")))
        .isEqualTo("REFERENCE_MISSING");
  }

  @Test
  void nullInASetClearsTheField() {
    harness.commit(command("s.item.price.forget", "a"));
    assertThat(harness.value("s.item", "a", "note")).isNull();
  }

  @Test
  void createsChecksSeeTheCandidateWithItsDerivedFields() {
    assertThat(outcome(harness.send(CREATE, "b", "{'name':'Bit','per':20}")))
        .isEqualTo("RULE_FAILED");
  }

  @Test
  void aDeriveThatFailsRefusesTheWrite() {
    assertThat(outcome(harness.send(CREATE, "b", "{'name':'Bit','per':0}")))
        .isEqualTo("EXPRESSION_FAILED");
    assertThat(harness.send(UPDATE, "a", "{'per':0}").error().token())
        .isEqualTo(STORE.entity("s.item").field("share").token());
  }

  @Test
  void uniqueValuesCollideButAbsentOnesNever() {
    assertThat(outcome(harness.send(CREATE, "b", "{'name':'Bit','code':'STRASSE'}")))
        .isEqualTo("UNIQUE_VIOLATION");
    assertThat(outcome(harness.send(CREATE, "b", "{'name':'Bit','row':1,'bin':1}")))
        .isEqualTo("UNIQUE_VIOLATION");
    harness.commit(
        command(CREATE, "b", "{'name':'Bit','row':1}"),
        command(CREATE, "c", "{'name':'Cog','row':1}"));
    harness.commit(UPDATE, "a", "{'code':'STRASSE'}");
  }

  @Test
  void uniquenessSeesEarlierCommandsOfTheRequest() {
    assertThat(
            outcome(
                harness.send(
                    command(CREATE, "b", "{'name':'Bit','code':'x'}"),
                    command(CREATE, "c", "{'name':'Cog','code':'X'}"))))
        .isEqualTo("UNIQUE_VIOLATION");
    harness.commit(
        command(UPDATE, "a", "{'code':'y'}"),
        command(CREATE, "b", "{'name':'Bit','code':'strasse'}"));
  }

  @Test
  void aDeleteFreesTheValuesButNeverTheId() {
    Decision deleted =
        harness.commit(
            command("s.item.delete", "a"), command(CREATE, "b", "{'name':'Bit','code':'Straße'}"));
    assertThat(Json.tree(deleted.results().get(0).output()))
        .isEqualTo(DecisionHarness.json("{'name':'Awl'}"));
    assertThat(outcome(harness.send(CREATE, "a", "{'name':'Awl'}"))).isEqualTo("UNIQUE_VIOLATION");
    assertThat(outcome(harness.send(UPDATE, "a", "{}"))).isEqualTo("NOT_FOUND");
    assertThat(outcome(harness.send(UPDATE, "b", "{'twin':'a'}"))).isEqualTo("REFERENCE_MISSING");
  }

  @Test
  void anInstanceThatAnotherRefersToCannotBeDeleted() {
    harness.commit(
        command(UPDATE, "a", "{'twin':'a'}"),
        command(CREATE, "b", "{'name':'Bit','twin':'a'}"),
        command(CREATE, "c", "{'name':'Cog','twin':'a'}"));
    var delete = command("s.item.delete", "a");
    assertThat(outcome(harness.send(delete))).isEqualTo("STILL_REFERENCED");
    assertThat(outcome(harness.send(command("s.item.delete", "b"), delete)))
        .isEqualTo("STILL_REFERENCED");
    harness.commit(command("s.item.delete", "b"), command(UPDATE, "c", "{'twin':null}"), delete);
    assertThat(
            outcome(
                harness.send(
                    command(CREATE, "d", "{'name':'Die','twin':'c'}"),
                    command("s.item.delete", "c"))))
        .isEqualTo("STILL_REFERENCED");
  }

  @Test
  void aRefusedRequestLeavesNoGapInASequence() {
    assertThat(
            harness
                .send(
                    command(CREATE, "b", "{'name':'Bit'}"), command(CREATE, "a", "{'name':'Awl'}"))
                .numbers())
        .isEmpty();
    assertThat(
            harness
                .commit(
                    command(CREATE, "b", "{'name':'Bit'}"), command(CREATE, "c", "{'name':'Cog'}"))
                .numbers())
        .isEqualTo(Map.of("items", 3L));
    assertThat(harness.value("s.item", "b", "number")).isEqualTo("2");
  }
}
