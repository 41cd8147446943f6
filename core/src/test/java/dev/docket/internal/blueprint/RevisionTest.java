package dev.docket.internal.blueprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RevisionTest {
  private static final Set<String> CHECKS = Set.of("rules", "guards", "invariants", "evidence");
  private static final EffectiveBlueprint PROGRAM =
      LibraryProgram.linked(
          "set: {fee: self.fee + 0.5}",
              "set: {fee: self.fee + 0.5, state: \"'out'\"}\\noutput: {b: 1.50, a: 2}",
          "Returned: {on: today}", "Returned: {on: today, by: actor.id}\\nClosed:",
          "giveUp:", "tell: {adapter: action@1, send: {action: lose, id: self}}\\ngiveUp:",
          "standing:",
              "standing:\\n  invariants: {sane: {check: self.points < 99}, even: {check: true}}");

  @Test
  void theCanonicalFormIsFixedForGood() {
    String text =
        "modules: {m: {entities: {e: {guards: {b: {check: 1.0 == 1}, a: {check: true}}}}}}\nconfig: {n: {value: 1.50, type: decimal, scale: 2}}\nblueprint: p";
    String canonical =
        """
        {"blueprint":"p","config":{"n":{"scale":2,"type":"decimal","value":1.5}},"modules":{"m":\
        {"entities":{"e":{"guards":[["b",{"check":"1.0 == 1"}],["a",{"check":true}]]}}}}}""";

    assertThat(LibraryProgram.link(text).orElseThrow().revision())
        .isEqualTo(Sha256.hex(canonical.getBytes(UTF_8)));
  }

  @Property(tries = 25, seed = "1")
  void keyOrderChangesNeitherTheRevisionNorAnythingThatDecides(@ForAll long seed) {
    EffectiveBlueprint shuffled = Linker.relink(shuffle(PROGRAM.source(), false, new Random(seed)));

    assertThat(shuffled.revision()).isEqualTo(PROGRAM.revision());
    assertThat(deciding(shuffled)).isEqualTo(deciding(PROGRAM));
  }

  @Property(tries = 25, seed = "2")
  void fileLayoutChangesNothing(@ForAll long seed) {
    ObjectNode first = Json.object();
    ObjectNode second = Json.object();
    deal(PROGRAM.source(), first, second, new Random(seed));
    var source =
        ProgramSource.ofTexts(
            new TreeMap<>(Map.of("a.json", Json.text(first), "b.yaml", Json.text(second))));

    EffectiveBlueprint merged = new Linker(Installed.BUILT_IN).link(source).orElseThrow();

    assertThat(merged.revision()).isEqualTo(PROGRAM.revision());
    assertThat(deciding(merged)).isEqualTo(deciding(PROGRAM));
  }

  @Test
  void theSourceLinksToTheSameProgramAfterPassingThroughJson() {
    EffectiveBlueprint again = Linker.relink(Json.parse(Json.text(PROGRAM.source())));

    assertThat(again.source()).isEqualTo(PROGRAM.source());
    assertThat(again.toString()).isEqualTo(PROGRAM.toString());
  }

  @ParameterizedTest
  @CsvSource({
    "value: 5, value: 5.00",
    "value: 5, value: 0.5e1",
    "value: 5, value: 0x5",
    "amount: 1}, amount: 1.0}",
    "title: name, title: \"name\" # a comment"
  })
  void spellingChangesNothing(String from, String to) {
    assertThat(LibraryProgram.linked(from, to).toString())
        .isEqualTo(LibraryProgram.linked().toString());
  }

  @Test
  void theOrderOfChecksAndEveryValueCount() {
    String positive = "positive: {check: input.days > 0}";
    String cheap = "cheap: {check: \"!self.costly\"}";

    assertThat(
            Stream.of(
                    LibraryProgram.linked(),
                    LibraryProgram.linked(positive, "", cheap, cheap + "\\n" + positive),
                    LibraryProgram.linked("value: 5", "value: 6"))
                .map(EffectiveBlueprint::revision))
        .doesNotHaveDuplicates();
  }

  /** Every entity and action in full, but for what only a form or a menu shows. */
  private static String deciding(EffectiveBlueprint program) {
    Stream<Object> entities =
        new TreeMap<>(program.entities())
            .values().stream()
                .map(
                    each ->
                        List.of(
                            new TreeMap<>(each.facets()),
                            each.fields(),
                            each.collections(),
                            each.uniqueKeys(),
                            each.invariants(),
                            each.referrers(),
                            each.rollups()));
    return Pattern.compile("order=\\d+")
        .matcher(entities.toList().toString() + new TreeMap<>(program.actions()))
        .replaceAll("");
  }

  private static JsonNode shuffle(JsonNode json, boolean ordered, Random random) {
    if (json.isArray()) {
      return Json.array()
          .addAll(json.valueStream().map(item -> shuffle(item, false, random)).toList());
    }
    if (!json.isObject()) {
      return json;
    }
    List<String> keys = new ArrayList<>(json.propertyNames());
    if (!ordered) {
      Collections.shuffle(keys, random);
    }
    ObjectNode shuffled = Json.object();
    keys.forEach(key -> shuffled.set(key, shuffle(json.get(key), CHECKS.contains(key), random)));
    return shuffled;
  }

  private static void deal(JsonNode json, ObjectNode first, ObjectNode second, Random random) {
    json.forEachEntry(
        (key, value) -> {
          if (value.isObject() && !CHECKS.contains(key) && random.nextInt(8) > 0) {
            deal(value, first.putObject(key), second.putObject(key), random);
          } else {
            (random.nextBoolean() ? first : second).set(key, value);
          }
        });
  }
}
