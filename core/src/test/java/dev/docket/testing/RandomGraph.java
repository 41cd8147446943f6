package dev.docket.testing;

import static dev.docket.testing.TestGraphs.ERRORS;
import static dev.docket.testing.TestGraphs.all;
import static dev.docket.testing.TestGraphs.any;
import static dev.docket.testing.TestGraphs.choice;
import static dev.docket.testing.TestGraphs.fail;
import static dev.docket.testing.TestGraphs.graphJson;
import static dev.docket.testing.TestGraphs.in;
import static dev.docket.testing.TestGraphs.kOfMap;
import static dev.docket.testing.TestGraphs.kOfN;
import static dev.docket.testing.TestGraphs.loop;
import static dev.docket.testing.TestGraphs.map;
import static dev.docket.testing.TestGraphs.not;
import static dev.docket.testing.TestGraphs.par;
import static dev.docket.testing.TestGraphs.seq;
import static dev.docket.testing.TestGraphs.step;
import static dev.docket.testing.TestGraphs.succeed;
import static dev.docket.testing.TestGraphs.verifier;

import dev.docket.testing.TestGraphs.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Graphs that pass the schema and whose guards are mostly legal, but which need make no sense. */
public final class RandomGraph {
  private static final String STATE =
      "{items:[{n:integer}],n:number,x?:integer,r?:{a:integer,b?:integer},list?:[integer]}";
  private static final List<String> PATHS = List.of("n", "x", "r", "r.a", "r.b", "list");

  private record Outcome(String selector, String labels, boolean inMap) {}

  private final Random random;
  private final boolean repeatNames;
  private final List<Outcome> outcomes = new ArrayList<>();
  private int names;

  private RandomGraph(Random random, boolean repeatNames) {
    this.random = random;
    this.repeatNames = repeatNames;
  }

  public static ObjectNode json(Random random, boolean repeatNames) {
    var builder = new RandomGraph(random, repeatNames);
    Node first = builder.executable("first", false);
    return graphJson(
            STATE,
            seq("main", first, builder.node(3, false), builder.node(2, false), succeed("done")))
        .deepCopy();
  }

  private Node node(int depth, boolean inMap) {
    String name =
        "n" + (repeatNames && random.nextInt(25) == 0 ? random.nextInt(names + 1) : ++names);
    int kind = random.nextInt(depth == 0 ? 2 : 9);
    if (kind < 2) {
      return random.nextInt(6) == 0 ? fail(name) : executable(name, inMap);
    }
    Node group =
        switch (kind) {
          case 2, 3 -> seq(name, children(depth, inMap));
          case 4, 5 -> choiceOf(name, depth, inMap);
          case 6 -> parOf(name, depth, inMap);
          case 7 -> loop(name, 2, node(depth - 1, inMap)).until(guard(1));
          default -> map(name, 1 + random.nextInt(2), node(depth - 1, true));
        };
    IntStream.range(0, random.nextInt(3)).forEach(i -> group.promotes(pick(PATHS)));
    return group;
  }

  private List<Node> children(int depth, boolean inMap) {
    return LargeGraphs.times(2 + random.nextInt(2), i -> node(depth - 1, inMap));
  }

  private Node executable(String name, boolean inMap) {
    boolean verifies = random.nextBoolean();
    Node node =
        (verifies ? verifier(name) : step(name))
            .input("{p?:number,q?:number}")
            .output("{v:integer,w?:{a:integer}}");
    for (int i = random.nextInt(3); i > 0; i--) {
      node.binds(pick(List.of("p", "q")), "state." + pick(PATHS))
          .writes(pick(PATHS), name + pick(List.of(".out.v", ".out.w")));
    }
    outcomes.add(
        verifies
            ? new Outcome(name + ".signal.verdict", "yes|no", inMap)
            : new Outcome(name + ".error", ERRORS, inMap));
    return node;
  }

  private Node choiceOf(String name, int depth, boolean inMap) {
    Node choice = choice(name);
    List<ObjectNode> guards = Stream.generate(() -> guard(2)).limit(1 + random.nextInt(2)).toList();
    guards.forEach(guard -> choice.when(guard, node(depth - 1, inMap)));
    return random.nextInt(4) == 0 ? choice : choice.otherwise(node(depth - 1, inMap));
  }

  private Node parOf(String name, int depth, boolean inMap) {
    Node par = par(name, children(depth, inMap));
    if (random.nextInt(3) == 0) {
      par.joinFirst(guard(1));
      outcomes.add(new Outcome(name + ".group.raced", "satisfied|no_satisfier", inMap));
      return par;
    }
    outcomes.add(new Outcome(name + ".group.joined", "reached|quorum_unreachable", inMap));
    return random.nextBoolean() ? par : par.joinQuorum(1 + random.nextInt(3));
  }

  private ObjectNode guard(int depth) {
    Outcome outcome = pick(outcomes.subList(Math.max(0, outcomes.size() - 3), outcomes.size()));
    String labels =
        random.nextBoolean() ? outcome.labels() : pick(List.of(outcome.labels().split("\\|")));
    return switch (random.nextInt(depth == 0 ? 1 : 8)) {
      case 1 -> all(guard(depth - 1), guard(depth - 1));
      case 2 -> any(guard(depth - 1), guard(depth - 1));
      case 3 -> not(guard(depth - 1));
      case 4 -> kOfN(1, labels, outcome.selector(), pick(outcomes).selector());
      default ->
          outcome.inMap() && random.nextInt(4) > 0
              ? kOfMap(1, outcome.selector(), labels)
              : in(outcome.selector(), labels);
    };
  }

  private <T> T pick(List<T> options) {
    return options.get(random.nextInt(options.size()));
  }
}
