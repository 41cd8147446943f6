package dev.docket.internal.admission.graph;

import static dev.docket.testing.TestGraphs.choice;
import static dev.docket.testing.TestGraphs.fail;
import static dev.docket.testing.TestGraphs.failed;
import static dev.docket.testing.TestGraphs.graph;
import static dev.docket.testing.TestGraphs.in;
import static dev.docket.testing.TestGraphs.loop;
import static dev.docket.testing.TestGraphs.not;
import static dev.docket.testing.TestGraphs.payloadType;
import static dev.docket.testing.TestGraphs.seq;
import static dev.docket.testing.TestGraphs.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.graph.MalformedGraphException;
import dev.docket.internal.json.Json;
import dev.docket.testing.TestGraphs.Node;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class GraphDecoderTest {
  private static void assertRefused(Node root, String reason) {
    assertThatThrownBy(() -> graph("null", root))
        .isInstanceOf(MalformedGraphException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void aRefusalNamesThePlaceAndTheCause() {
    assertRefused(
        seq("main", step("a"), step("b").with("command", "ls")),
        "graph.root.children[1]: has the unknown member \"command\"");
    assertRefused(
        step("a").with("attempts", 0),
        "graph.root.attempts: must be an integer from 1 to 9007199254740991");
    assertRefused(step("a").with("name", "a\n"), "graph.root.name: \"a\\n\" is not a name");
  }

  @Test
  void wholeNumbersOfAnyKindBecomeIntegers() {
    for (JsonNode one :
        List.of(
            Json.parse("1.0"),
            Json.parse("1e0"),
            Json.NODES.numberNode(1.0),
            Json.NODES.numberNode(1L))) {
      assertThat(graph("null", step("a").with("attempts", one)))
          .isEqualTo(graph("null", step("a")));
    }
    assertRefused(step("a").with("attempts", Json.parse("1e999999999")), "must be an integer");
    assertRefused(step("a").with("attempts", Json.parse("9007199254740993")), "must be an integer");
  }

  @Test
  void instructionsAreLimitedInBytesAndMustSaySomething() {
    assertThat(
            graph("null", step("a").with("instructions", "é".repeat(8192)))
                .toJson()
                .at("/root/instructions")
                .asString())
        .hasSize(8192);
    assertRefused(step("a").with("instructions", "é".repeat(8192) + "x"), "16384 bytes");
    assertRefused(step("a").with("instructions", " \n\u00a0\u2003"), "more than white space");
    assertRefused(step("a").with("instructions", "a\0"), "no NUL");
  }

  @Test
  void theStoredFormWritesSomeAbsentMembersAsNullAndLeavesOthersOut() {
    ObjectNode guard = in("a.error", "timeout|crash");
    guard.withObject("/value").remove("field");
    Node step = step("a");
    Node loop = loop("l", 1, choice("c").when(guard, step));
    step.json().putNull("instructions");
    loop.json().putNull("until");
    JsonNode root = Json.parse(Json.text(graph("null", loop))).get("root");
    assertThat(root.has("until")).isFalse();
    assertThat(root.at("/body/branches/0/node").has("instructions")).isFalse();
    assertThat(root.at("/body/otherwise").isNull()).isTrue();
    assertThat(root.at("/body/branches/0/when/value/field").isNull()).isTrue();
    assertThat(root.at("/body/branches/0/when/labels"))
        .isEqualTo(Json.parse("[\"crash\",\"timeout\"]"));
  }

  @Test
  void endlessNestingIsRefusedBeforeItCanOverflowTheStack() {
    ObjectNode guard = failed("a");
    for (int i = 0; i < 100_000; i++) {
      guard = not(guard);
    }
    assertRefused(choice("c").when(guard, fail("f")), "nested more than 200 levels");
  }

  @ParameterizedTest(name = "{1} as {0}")
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      null; null;
      null; {}; input: must be of type null
      boolean; "true"; input: must be of type boolean
      integer; 1.0;
      integer; 1e30;
      integer; 123456789012345678901234567890;
      integer; 1.5; input: must be of type integer
      number; 1.5;
      string; 1; input: must be of type string
      a|b; "b";
      a|b; "c"; input: must be one of [a, b]
      [integer]; [1, null]; input[1]: must be of type integer
      [integer]; {}; input: must be an array
      {a?:string}; {};
      {a?:string}; null; input: must be an object
      {a?:string}; {"a": null}; input.a: must be of type string
      {a:string}; {}; input: lacks the required field "a"
      {a:[{}]}; {"a": [{"b": 1}]}; input.a[0]: has the undeclared field "b"
      """)
  void inputIsCheckedAgainstItsClosedType(String type, String value, String fault) {
    assertThat(payloadType(type).faultIn(Json.parse(value))).isEqualTo(Optional.ofNullable(fault));
  }
}
