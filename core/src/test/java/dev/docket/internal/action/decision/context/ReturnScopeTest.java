package dev.docket.internal.action.decision.context;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.json.Json;
import dev.docket.testing.DecisionHarness;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/**
 * A return must come to what the same expressions gave in its action, which {@code output} shows.
 */
class ReturnScopeTest {
  private static final String MEMBERS =
      """
      {lines: input.lines, total: "input.lines.map(line, line.price).sum()",
       kin: "self.children.map(child, child.parent.name + child.name)",
       same: "self.children[0].parent == self && !has(self.parent) && 'clerk' in actor.roles && size(actor.attrs) == 0",
       text: "before.name + self.name + (self.version > 0 ? self.children[0] : self).name",
       day: "input.lines[0].due.addDays(today.day())", at: "now + duration('1h')"}"""
          .replace("\n", "");
  private static final String LINES =
      "{type: list, of: {fields: {price: {type: decimal, scale: 2}, due: {type: date}, note: {type: string}}}}";

  private final DecisionHarness harness =
      new DecisionHarness(
          DecisionHarness.link(
              """
      blueprint: p
      roles: [clerk]
      modules:
        m:
          entities:
            node:
              facets:
                identity:
                  fields:
                    name: {type: string}
                    unread: {type: string, default: private}
                    parent: {type: ref, to: m.node}
                    children: {type: collection, of: m.node, by: parent}
                  actions:
                    create: {roles: [clerk]}
                    go:
                      roles: [clerk]
                      input: {lines: %2$s}
                      set: {name: "'2026-01-01'"}
                      output: %1$s
                      effects:
                        call: {adapter: webhook@1, target: t, onSuccess: {action: back, id: self, payload: %1$s}}
                    back:
                      roles: ["docket:system"]
                      input:
                        lines: %2$s
                        total: {type: decimal, scale: 2}
                        kin: {type: list, of: {type: string}}
                        same: {type: boolean}
                        text: {type: string}
                        day: {type: date}
                        at: {type: timestamp}
      """
                  .formatted(MEMBERS, LINES)));

  @Test
  void everyKindOfValueReadsTheSameAfterBeingStoredAndNothingElseIsKept() {
    harness.commit("m.node.create", "a", "{'name': 'A'}");
    harness.commit("m.node.create", "b", "{'name': 'B', 'parent': 'a'}");
    Decision decision =
        harness.commit(
            "m.node.identity.go",
            "a",
            "{'lines': [{'price': '1.10', 'due': '2026-05-01', 'note': 'n'}, {'price': 2}]}");
    String stored = Json.text(decision.effects().get(0).scope());

    Decision.EvaluatedCall sent =
        ReturnScope.evaluate(
            harness.program.actions().get("m.node.identity.go").effect("call").onSuccess(),
            (ObjectNode) Json.parse(stored),
            "result",
            Json.object());

    assertThat(sent)
        .isEqualTo(
            new Decision.EvaluatedCall(
                "m.node.identity.back", "a", Json.tree(decision.results().get(0).output())));
    assertThat(sent.payload().get("same").booleanValue()).isTrue();
    assertThat(stored).doesNotContain("private");
  }
}
