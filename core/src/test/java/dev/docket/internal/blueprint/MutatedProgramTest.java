package dev.docket.internal.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.json.Json;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class MutatedProgramTest {
  private static final JsonNode SOUND = LibraryProgram.linked().source();
  private static final List<JsonNode> ODD =
      Json.parse(
              """
              [null, true, -1, 1.5, 1e40, "", ".", "a.b", "self", "null", "id", "ref", "list", "collection",
               "identity", "create", "desk.loan", [], [[]], [null], [{}], ["id"], {}, {"a": null}, {"fields": {}}]""")
          .valueStream()
          .toList();
  private static final List<String> KEYS =
      Stream.concat(
              Stream.of(Grammar.values()).flatMap(kind -> kind.keys().keySet().stream()),
              Stream.of("", "a.b", "desk.loan", "identity", "create", "version"))
          .distinct()
          .toList();

  @Property(tries = 200, seed = "3")
  void aMangledProgramIsRefusedInPlaceOrLinksAgain(@ForAll long seed) {
    var random = new Random(seed);
    JsonNode program = SOUND.deepCopy();
    for (int i = random.nextInt(4); i >= 0; i--) {
      mangle(program, random);
    }

    LinkResult linking = new Linker(Installed.BUILT_IN).link(ProgramSource.ofJson(program));

    if (linking instanceof LinkResult.Refused refused) {
      assertThat(refused.faults())
          .isNotEmpty()
          .allMatch(fault -> fault.column() <= fault.sourceLine().length());
    } else {
      assertThat(Linker.relink(linking.orElseThrow().source()).toString())
          .isEqualTo(linking.orElseThrow().toString());
    }
  }

  private static void mangle(JsonNode program, Random random) {
    List<JsonNode> all = descendants(program).toList();
    var object =
        (ObjectNode)
            pick(all.stream().filter(node -> node.isObject() && !node.isEmpty()).toList(), random);
    String key = pick(List.copyOf(object.propertyNames()), random);
    JsonNode value = pick(random.nextBoolean() ? ODD : all, random).deepCopy();
    switch (random.nextInt(5)) {
      case 0 -> object.remove(key);
      case 1 -> object.set(pick(KEYS, random), object.remove(key));
      case 2 -> object.set(pick(KEYS, random), value);
      default -> object.set(key, value);
    }
  }

  private static Stream<JsonNode> descendants(JsonNode json) {
    return Stream.concat(
        Stream.of(json), json.valueStream().flatMap(MutatedProgramTest::descendants));
  }

  private static <T> T pick(List<T> options, Random random) {
    return options.get(random.nextInt(options.size()));
  }
}
