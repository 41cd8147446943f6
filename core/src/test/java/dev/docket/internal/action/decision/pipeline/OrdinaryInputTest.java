package dev.docket.internal.action.decision.pipeline;

import static dev.docket.testing.DecisionHarness.command;
import static dev.docket.testing.DecisionHarness.outcome;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRequest;
import dev.docket.identity.Actor;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Accents in either spelling, blank text, absent values and rings of refs. */
class OrdinaryInputTest {
  private static final String COMPOSED = "\u00e9";
  private static final String DECOMPOSED = "e\u0301";
  private static final EffectiveBlueprint PROGRAM =
      DecisionHarness.link(
          """
          blueprint: ordinary
          roles: [clerk]
          modules:
            m:
              entities:
                item:
                  facets:
                    identity:
                      fields:
                        name: {type: string, required: true, unique: true, maxLength: 3}
                        code: {type: string, unique: caseInsensitive}
                        shelf: {type: string}
                        town: {type: string, default: "e\\u0301"}
                        word: {type: string, pattern: "e\\u0301+"}
                        size: {type: enum, choices: ["e\\u0301", "\\u00f6"]}
                        remark: {type: string, required: true, default: ""}
                        seenAt: {type: timestamp}
                        net: {type: integer}
                        parts: {type: integer}
                        gross: {type: integer, derive: self.net * 2}
                        share: {type: integer, derive: self.gross / self.parts}
                        peer: {type: ref, to: item}
                        peers: {type: collection, of: item, by: peer}
                        dear: {type: integer, count: peers, where: item.net > 10}
                      unique: [[shelf, town]]
                      actions:
                        create: {roles: [clerk]}
                        update: {roles: [clerk]}
                        delete:
                          roles: [clerk]
                        rename:
                          roles: [clerk]
                          input:
                            to: {type: string}
                            reason: {type: string, required: true}
                            rows: {type: list, of: {fields: {text: {type: string, required: true}}}}
                          set: {name: input.to}
                        sign:
                          roles: [clerk]
                          allow: "actor.attrs.team == self.town && self.town in ['e\\u0301']"
                          set: {shelf: "'e' + '\\u0301'", peer: actor.attrs.team}
                          output:
                            length: size(actor.attrs.team)
                            starts: actor.attrs.team.startsWith('e')
                            found: "{'e\\u0301': 1}[self.town]"
                            after: actor.attrs.team > 'f'
                            has: "has({'a': null}.a)"
                            lacks: "has({'a': null}.b)"
                            isNull: "{'a': null}.a == null"
                        stamp:
                          roles: [clerk]
                          then:
                            - {action: update, payload: {seenAt: "timestamp('2026-03-01T09:30:00.123456789Z')"}}
                tag:
                  facets:
                    identity:
                      fields:
                        text: {type: string}
                        label: {type: string, required: true, derive: self.text}
                      actions:
                        create: {roles: [clerk]}
          """);

  private final DecisionHarness harness = new DecisionHarness(PROGRAM);

  @Test
  void textIsStoredComposedAndMeasuredSo() {
    create("a", "'name': '" + DECOMPOSED.repeat(3) + "'");
    assertThat(value("a", "name")).isEqualTo(COMPOSED.repeat(3));
    assertThat(value("a", "town")).isEqualTo(COMPOSED);
  }

  @Test
  void twoSpellingsAreOneUniqueValueAndOneId() {
    create(DECOMPOSED, "'name': '" + COMPOSED + "', 'code': '\u00c9'");
    assertThat(harness.row("m.item", COMPOSED).version()).isEqualTo(1);
    assertThat(create("b", "'name': '" + DECOMPOSED + "'")).isEqualTo("UNIQUE_VIOLATION");
    assertThat(create("b", "'name': 'b', 'code': '" + DECOMPOSED + "'"))
        .isEqualTo("UNIQUE_VIOLATION");
    assertThat(create(COMPOSED, "'name': 'b'")).isEqualTo("UNIQUE_VIOLATION");
    create("b", "'name': 'b', 'peer': '" + DECOMPOSED + "'");
    assertThat(value("b", "peer")).isEqualTo(COMPOSED);
  }

  @Test
  void choicesAndPatternsTakeEitherSpelling() {
    create("a", "'name': 'a', 'size': '" + COMPOSED + "', 'word': '" + COMPOSED + "'");
    create("b", "'name': 'b', 'size': 'o\u0308', 'word': '" + DECOMPOSED + "'");
    assertThat(List.of(value("a", "size"), value("b", "size")))
        .containsExactly(DECOMPOSED, "\u00f6");
    assertThat(create("c", "'name': 'c', 'word': 'e'")).isEqualTo("PAYLOAD_INVALID");
  }

  @Test
  void expressionsSeeLiteralsAndAttributesComposed() {
    create(COMPOSED, "'name': 'a'");
    harness.actor = new Actor("cleo", "t", List.of("clerk"), Map.of("team", DECOMPOSED));
    assertThat(
            Json.tree(
                harness.commit("m.item.identity.sign", COMPOSED, "{}").results().get(0).output()))
        .isEqualTo(
            DecisionHarness.json(
                "{'length': 1, 'starts': false, 'found': 1, 'after': true, 'has': true, 'lacks': false, 'isNull': true}"));
    assertThat(List.of(value(COMPOSED, "shelf"), value(COMPOSED, "peer"))).containsOnly(COMPOSED);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", " ", "\\t\\r\\n", "\u00a0", "\u0085", "\u2003\u202f", "\u2028", "\u3000"})
  void requiredRefusesBlankText(String blank) {
    String text = "'" + blank + "'";
    assertThat(create("a", "'name': " + text)).isEqualTo("PAYLOAD_INVALID");
    assertThat(harness.last.decision().error().message())
        .isEqualTo("name is required, so it cannot be blank.");
    assertThat(create("a", "'name': 'a', 'remark': " + text)).isEqualTo("PAYLOAD_INVALID");
    assertThat(create("a", "'name': ' a', 'shelf': " + text)).isEqualTo("committed");
    assertThat(send("update", "'name': " + text)).isEqualTo("PAYLOAD_INVALID");
    assertThat(send("rename", "'to': 'b', 'reason': " + text)).isEqualTo("PAYLOAD_INVALID");
    assertThat(send("rename", "'to': 'b', 'reason': 'r', 'rows': [{'text': " + text + "}]"))
        .isEqualTo("PAYLOAD_INVALID");
    assertThat(send("rename", "'reason': 'r', 'to': " + text)).isEqualTo("INVARIANT_VIOLATED");
    assertThat(outcome(harness.send("m.tag.identity.create", "t", "{'text': " + text + "}")))
        .isEqualTo("INVARIANT_VIOLATED");
  }

  @Test
  void emptyTextNeverCollides() {
    for (String id : List.of("a", "b")) {
      assertThat(create(id, "'name': '" + id + "', 'code': '', 'shelf': ''"))
          .isEqualTo("committed");
    }
  }

  @Test
  void aComputedFieldOverAnAbsentOneIsAbsent() {
    create("a", "'name': 'a', 'parts': 2");
    assertThat(value("a", "share")).isNull();
    send("update", "'net': 20");
    assertThat(value("a", "share")).isEqualTo("20");
    assertThat(send("update", "'parts': 0")).isEqualTo("EXPRESSION_FAILED");
    send("update", "'net': null");
    assertThat(value("a", "gross")).isNull();
    assertThat(outcome(harness.send("m.tag.identity.create", "t", "{}")))
        .isEqualTo("EXPRESSION_FAILED");
  }

  @Test
  void aCountLeavesOutAMemberWhoseConditionNeedsAnAbsentField() {
    create("a", "'name': 'a'");
    assertThat(create("b", "'name': 'b', 'peer': 'a'")).isEqualTo("committed");
    create("c", "'name': 'c', 'peer': 'a', 'net': 11");
    assertThat(value("a", "dear")).isEqualTo("1");
  }

  @Test
  void aRingIsDeletedWholeOrNotAtAll() {
    create("a", "'name': 'a', 'net': 11");
    create("b", "'name': 'b', 'peer': 'a', 'net': 11");
    create("c", "'name': 'c', 'peer': 'b'");
    send("update", "'peer': 'c'");
    Decision partly = harness.send(delete("b"), delete("a"));
    assertThat(outcome(partly)).isEqualTo("STILL_REFERENCED");
    assertThat(Json.tree(partly.error().details()).get("command")).hasToString("0");
    assertThat(partly.changes()).isEmpty();
    var eachSeparately =
        new Submission(
            List.of(delete("a"), delete("b"), delete("c")),
            ActionRequest.Atomicity.COMMAND,
            0,
            null);
    assertThat(outcome(harness.send(eachSeparately))).isEqualTo("STILL_REFERENCED");
    harness.commit(delete("a"), delete("b"), delete("c"));
    assertThat(harness.state.rows()).hasSize(3).allMatch(row -> row.deleted());
  }

  @Test
  void anInstanceThatRefersToItselfIsDeleted() {
    create("a", "'name': 'a', 'net': 11");
    assertThat(send("update", "'peer': 'a'")).isEqualTo("committed");
    assertThat(send("delete", "")).isEqualTo("committed");
  }

  @Test
  void aCallersTimestampLosesNoDigit() {
    create("a", "'name': 'a', 'seenAt': '2026-03-01T09:30:00.000001000Z'");
    assertThat(value("a", "seenAt")).isEqualTo("2026-03-01T09:30:00.000001Z");
    assertThat(send("update", "'seenAt': '2026-03-01T09:30:00.0000011Z'"))
        .isEqualTo("PAYLOAD_INVALID");
    send("stamp", "");
    assertThat(value("a", "seenAt")).isEqualTo("2026-03-01T09:30:00.123456Z");
  }

  private String create(String id, String members) {
    return outcome(harness.send("m.item.identity.create", id, "{" + members + "}"));
  }

  private String send(String action, String members) {
    return outcome(harness.send("m.item.identity." + action, "a", "{" + members + "}"));
  }

  private String value(String id, String field) {
    return harness.value("m.item", id, field);
  }

  private static Submission.Command delete(String id) {
    return command("m.item.identity.delete", id);
  }
}
