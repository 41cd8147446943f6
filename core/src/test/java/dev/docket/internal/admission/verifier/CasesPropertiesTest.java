package dev.docket.internal.admission.verifier;

import static dev.docket.internal.admission.verifier.VerifierTestSupport.faults;
import static dev.docket.testing.TestGraphs.ERRORS;
import static dev.docket.testing.TestGraphs.all;
import static dev.docket.testing.TestGraphs.any;
import static dev.docket.testing.TestGraphs.choice;
import static dev.docket.testing.TestGraphs.in;
import static dev.docket.testing.TestGraphs.kOfMap;
import static dev.docket.testing.TestGraphs.kOfN;
import static dev.docket.testing.TestGraphs.map;
import static dev.docket.testing.TestGraphs.not;
import static dev.docket.testing.TestGraphs.step;
import static dev.docket.testing.TestGraphs.verifier;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.testing.TestGraphs.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds the bit-set evaluation of guards against a plain listing of cases, written apart from it.
 */
class CasesPropertiesTest {
  private static final int MAX_ITEMS = 3;
  private static final List<String> ERROR_LABELS = List.of(ERRORS.split("\\|"));
  private static final List<String> VERDICTS = List.of("yes", "no");
  private static final List<String> OUTCOMES =
      Stream.concat(VERDICTS.stream(), ERROR_LABELS.stream()).toList();
  private static final List<Case> CASES = everyCase();

  /** The label of each of two verifiers, and those of a third over the items of a map. */
  private record Case(Map<String, String> labels, List<String> items) {}

  private record RandomGuard(ObjectNode json, Predicate<Case> holds) {}

  @Property(tries = 200, seed = "20")
  void exactlyTheAlternativesThatNoCaseSelectsAreDead(@ForAll long seed) {
    var random = new Random(seed);
    Node choice = choice("c").otherwise(step("rest"));
    List<String> expected = new ArrayList<>();
    List<Case> left = new ArrayList<>(CASES);
    for (int i = 0; i < 5; i++) {
      RandomGuard guard = guard(random, 2);
      choice.when(guard.json(), step("s" + i));
      if (!left.removeIf(guard.holds())) {
        expected.add("choice_exhaustiveness c/branches/" + i + "/when [c]");
      }
    }
    if (left.isEmpty()) {
      expected.add("choice_exhaustiveness rest [c]");
    }
    assertThat(
            faults(
                "{items:[null]}",
                verifier("a"),
                map("m", MAX_ITEMS, verifier("each")),
                verifier("b"),
                choice))
        .isEqualTo(expected);
  }

  private static RandomGuard guard(Random random, int depth) {
    boolean signal = random.nextBoolean();
    String source = signal ? ".signal.verdict" : ".error";
    List<String> pool = new ArrayList<>(signal ? VERDICTS : ERROR_LABELS);
    Collections.shuffle(pool, random);
    List<String> labels = pool.subList(0, 1 + random.nextInt(pool.size()));
    String listed = String.join("|", labels);
    int count = 1 + random.nextInt(MAX_ITEMS);
    List<String> nodes = random.ints(3, 0, 2).mapToObj(i -> i == 0 ? "a" : "b").toList();
    int kind = random.nextInt(depth == 0 ? 3 : 6);
    RandomGuard first = kind < 3 ? null : guard(random, depth - 1);
    RandomGuard second = kind < 4 ? null : guard(random, depth - 1);
    return switch (kind) {
      case 0 ->
          new RandomGuard(
              in(nodes.get(0) + source, listed),
              c -> labels.contains(c.labels().get(nodes.get(0))));
      case 1 ->
          new RandomGuard(
              kOfN(count, listed, nodes.stream().map(node -> node + source).toArray(String[]::new)),
              c -> nodes.stream().map(c.labels()::get).filter(labels::contains).count() >= count);
      case 2 ->
          new RandomGuard(
              kOfMap(count, "each" + source, listed),
              c -> c.items().stream().filter(labels::contains).count() >= count);
      case 3 -> new RandomGuard(not(first.json()), first.holds().negate());
      case 4 ->
          new RandomGuard(all(first.json(), second.json()), first.holds().and(second.holds()));
      default ->
          new RandomGuard(any(first.json(), second.json()), first.holds().or(second.holds()));
    };
  }

  private static List<Case> everyCase() {
    Set<List<String>> multisets = new HashSet<>(Set.of(List.of()));
    for (int size = 0; size < MAX_ITEMS; size++) {
      for (List<String> items : List.copyOf(multisets)) {
        OUTCOMES.forEach(
            outcome ->
                multisets.add(Stream.concat(items.stream(), Stream.of(outcome)).sorted().toList()));
      }
    }
    List<Case> cases = new ArrayList<>();
    OUTCOMES.forEach(
        a ->
            OUTCOMES.forEach(
                b ->
                    multisets.forEach(
                        items -> cases.add(new Case(Map.of("a", a, "b", b), items)))));
    return cases;
  }
}
