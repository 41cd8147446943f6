package dev.docket.testing;

import static dev.docket.testing.TestGraphs.ERRORS;
import static dev.docket.testing.TestGraphs.check;
import static dev.docket.testing.TestGraphs.choice;
import static dev.docket.testing.TestGraphs.fail;
import static dev.docket.testing.TestGraphs.graph;
import static dev.docket.testing.TestGraphs.kOfMap;
import static dev.docket.testing.TestGraphs.kOfN;
import static dev.docket.testing.TestGraphs.map;
import static dev.docket.testing.TestGraphs.par;
import static dev.docket.testing.TestGraphs.reader;
import static dev.docket.testing.TestGraphs.seq;
import static dev.docket.testing.TestGraphs.step;
import static dev.docket.testing.TestGraphs.succeed;
import static dev.docket.testing.TestGraphs.verifier;
import static dev.docket.testing.TestGraphs.writer;

import dev.docket.graph.GraphSpec;
import dev.docket.testing.TestGraphs.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Valid graphs of any size up to the node ceiling, each straining the verifier in its own way. */
public enum LargeGraphs {
  /** Steps in a row, each reading the input and writing the state. */
  LONG_SEQ {
    @Override
    public GraphSpec of(int nodes) {
      return finish(
          "{n:integer,r?:integer}",
          times(
              nodes - 2,
              i -> writer("s" + i, "r", "integer").input("{n:integer}").binds("n", "state.n")));
    }
  },

  /** One par with as many branches as concurrency allows, each writing a field of its own. */
  WIDE_PAR {
    @Override
    public GraphSpec of(int nodes) {
      int branches = (nodes - 3) / 5;
      IntFunction<Node> branch =
          i ->
              seq(
                      "b" + i,
                      writer("w" + i, "f" + i, "integer"),
                      step("x" + i),
                      step("y" + i),
                      step("z" + i))
                  .state("{f" + i + ":integer}")
                  .promotes("f" + i);
      return finish(
          fields(branches, ":integer"),
          List.of(par("wide", times(branches, branch)).promotes(names("f", branches))));
    }
  },

  /** Groups as deep as allowed, with every write promoted through all of them. */
  NESTED {
    @Override
    public GraphSpec of(int nodes) {
      int levels = 62;
      Node inner = step("innermost");
      for (int level = 0; level < levels; level++) {
        String prefix = "s" + level + "_";
        List<Node> children =
            times((nodes - 3) / levels - 1, i -> writer(prefix + i, "n", "integer"));
        children.add(inner);
        inner = seq("level" + level, children).promotes("n");
      }
      return finish("{n:integer}", List.of(inner));
    }
  },

  /** Choices in a row over the same six errors, which is 15,625 cases each time. */
  MANY_CHOICES {
    @Override
    public GraphSpec of(int nodes) {
      List<Node> children = times(6, i -> step("s" + i));
      children.addAll(
          times(
              (nodes - 8) / 3,
              i ->
                  choice("c" + i)
                      .when(atLeastFailed(i % 6 + 1), step("a" + i))
                      .otherwise(step("b" + i))));
      return finish("null", children);
    }
  },

  /** A write to a field of its own for each node, all cleared by one choice and then read. */
  MANY_WRITES {
    @Override
    public GraphSpec of(int nodes) {
      int count = nodes - 6;
      Node source = step("source").output("{value:integer}");
      IntStream.range(0, count).forEach(i -> source.writes("f" + i, "source.out.value"));
      List<Node> children = new ArrayList<>(List.of(source, check("source")));
      children.addAll(
          times(
              count,
              i ->
                  reader("r" + i, "state.f" + i, "integer")
                      .output("{v:integer}")
                      .writes("f" + i, "r" + i + ".out.v")));
      return finish(fields(count, "?:integer"), children);
    }
  },

  /** Choices at the case limit, no two over the same selectors. A map keeps each from the next. */
  CASE_LIMIT {
    @Override
    public GraphSpec of(int nodes) {
      int choices = (nodes - 18) / 5;
      List<Node> children = times(choices + 15, i -> verifier("v" + i).signal("verdict", "yes"));
      for (int i = 0; i < choices; i++) {
        String[] verdicts =
            IntStream.range(i, i + 16)
                .mapToObj(v -> "v" + v + ".signal.verdict")
                .toArray(String[]::new);
        children.add(
            map(
                "m" + i,
                1,
                choice("c" + i)
                    .when(kOfN(8, "yes", verdicts), step("a" + i))
                    .otherwise(fail("b" + i))));
      }
      return finish("{items:[null]}", children);
    }
  },

  /** Maps of 32 items, each followed by a count of its errors, which is 58,905 cases each time. */
  COUNTED_MAPS {
    @Override
    public GraphSpec of(int nodes) {
      IntFunction<Node> counted =
          i ->
              seq(
                  "g" + i,
                  map("m" + i, 32, step("s" + i)),
                  choice("c" + i)
                      .when(kOfMap(3, "s" + i + ".error", ERRORS), fail("f" + i))
                      .otherwise(succeed("d" + i)));
      return finish(
          "{items:[null]}", times((nodes - 2) / 7, i -> map("o" + i, 1, counted.apply(i))));
    }
  };

  /** A graph of at most this many nodes, and as near to it as the shape allows. */
  public abstract GraphSpec of(int nodes);

  public static List<Node> times(int count, IntFunction<Node> node) {
    return IntStream.range(0, count)
        .mapToObj(node)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  public static String[] names(String prefix, int count) {
    return IntStream.range(0, count).mapToObj(i -> prefix + i).toArray(String[]::new);
  }

  /** A record of the fields {@code f0}, {@code f1} and so on, each declared with this suffix. */
  public static String fields(int count, String suffix) {
    return Stream.of(names("f", count))
        .collect(Collectors.joining(suffix + ",", "{", suffix + "}"));
  }

  private static ObjectNode atLeastFailed(int count) {
    return kOfN(
        count,
        ERRORS,
        Stream.of(names("s", 6)).map(name -> name + ".error").toArray(String[]::new));
  }

  private static GraphSpec finish(String state, List<Node> children) {
    List<Node> all = new ArrayList<>(children);
    all.add(succeed("done"));
    return graph(state, seq("main", all));
  }
}
