package dev.docket.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Most changes to a document's bytes stop at its parser. So an input may instead be a recipe: a
 * sample's number, then four bytes for each edit of its JSON tree, which seed that edit's choices.
 */
final class JsonMutator {
  private static final byte MARK = (byte) 0xFE;
  private static final int MAX_EDITS = 6;
  private static final Pattern TOKEN = Pattern.compile("\\w+|[^\\w\\s]+");
  private static final JsonNode AWKWARD =
      Json.parse(
          """
   [null, true, false, 0, -1, 1, 1.5, 2147483648, 9223372036854775807, 9223372036854775808, -9223372036854775808, 1e400,
    1e-400, 1e999999999, "", " ", ".", "*", "a.b", "a.b.c.d", "id", "%_\\\\", "\\u0000", "\\ud800", "\\ud83d\\ude00", "1e999999999", "-0",
    "0000-00-00", "9999-12-31", "+999999999-12-31T23:59:59Z", "0001-01-01T00:00:00+18:00", "P99999999999D", "99999999999999999999s", "self", "1 / 0",
    [], [null], [[]], [""], [{}], {}, {"": null}]""");

  private final List<JsonNode> trees = new ArrayList<>();

  /** The members of all the samples' objects, by key. */
  private final Map<String, List<Place>> members = new HashMap<>();

  /** A sample past the size is not edited, but still gives parts to the others. */
  JsonMutator(List<byte[]> samples, int maxBytes) {
    for (byte[] sample : samples) {
      try {
        JsonNode tree = Json.parse(new String(sample, UTF_8));
        if (tree.isContainer() && sample.length <= maxBytes) {
          trees.add(tree);
        }
        for (Place place : Place.within(tree)) {
          members.computeIfAbsent(place.key, key -> new ArrayList<>()).add(place);
        }
      } catch (JacksonException notJson) {
        // The fuzzer changes only its bytes.
      }
    }
  }

  Stream<byte[]> firstRecipes() {
    return IntStream.range(0, trees.size()).mapToObj(n -> new byte[] {MARK, (byte) n, 0, 0, 0, 0});
  }

  /** The document that the input stands for, which is itself unless it is a recipe. */
  byte[] follow(byte[] input) {
    if (input.length < 2 || input[0] != MARK || trees.isEmpty()) {
      return input;
    }
    JsonNode tree = trees.get(Byte.toUnsignedInt(input[1]) % trees.size()).deepCopy();
    ByteBuffer edits = ByteBuffer.wrap(input, 2, Math.min(input.length - 2, 4 * MAX_EDITS));
    while (edits.remaining() >= 4 && !tree.isEmpty()) {
      edit(Place.within(tree), new SplittableRandom(edits.getInt()));
    }
    return Json.bytes(tree);
  }

  private void edit(List<Place> places, SplittableRandom random) {
    Place place = any(places, random);
    Place other = any(places, random);
    Place namesake = any(members.getOrDefault(place.key, places), random);
    switch (random.nextInt(8)) {
      case 0 -> place.remove();
      case 1 -> place.set(AWKWARD.get(random.nextInt(AWKWARD.size())));
      case 2 -> place.set(other.value());
      case 3 -> place.set(namesake.value());
      case 4 -> {
        Place sibling = any(Place.in(namesake.parent), random);
        place.addBeside(sibling.key, sibling.value());
      }
      case 5 -> {
        place.addBeside(other.key, place.value());
        if (random.nextBoolean()) {
          place.remove();
        }
      }
      default -> {
        String donor = (random.nextBoolean() ? other : namesake).text();
        place.set(Json.NODES.stringNode(withToken(place.text(), donor, random)));
      }
    }
  }

  /** Puts the donor, or one of its words or operators, in place of one of the text's. */
  private static String withToken(String text, String donor, SplittableRandom random) {
    List<MatchResult> own = TOKEN.matcher(text).results().toList();
    List<MatchResult> given = TOKEN.matcher(donor).results().toList();
    if (own.isEmpty() || given.isEmpty()) {
      return text + donor;
    }
    MatchResult replaced = any(own, random);
    return text.substring(0, replaced.start())
        + (random.nextBoolean() ? donor : any(given, random).group())
        + text.substring(replaced.end());
  }

  private static <T> T any(List<T> choices, SplittableRandom random) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** An object's member, or an array's item, whose key is empty. */
  private record Place(JsonNode parent, String key, int index) {
    static List<Place> in(JsonNode node) {
      return node.isArray()
          ? IntStream.range(0, node.size()).mapToObj(index -> new Place(node, "", index)).toList()
          : node.propertyNames().stream().map(key -> new Place(node, key, -1)).toList();
    }

    static List<Place> within(JsonNode tree) {
      List<Place> all = new ArrayList<>(in(tree));
      for (int next = 0; next < all.size(); next++) {
        if (all.get(next).value().isContainer()) {
          all.addAll(in(all.get(next).value()));
        }
      }
      return all;
    }

    JsonNode value() {
      return parent.isArray() ? parent.get(index) : parent.get(key);
    }

    String text() {
      return value().isValueNode() ? value().asString("") : key;
    }

    void set(JsonNode value) {
      if (parent instanceof ArrayNode array) {
        array.set(index, value.deepCopy());
      } else {
        addBeside(key, value);
      }
    }

    void addBeside(String name, JsonNode value) {
      if (parent instanceof ArrayNode array) {
        array.add(value.deepCopy());
      } else {
        ((ObjectNode) parent).set(name, value.deepCopy());
      }
    }

    void remove() {
      if (parent instanceof ArrayNode array) {
        array.remove(index);
      } else {
        ((ObjectNode) parent).remove(key);
      }
    }
  }
}
