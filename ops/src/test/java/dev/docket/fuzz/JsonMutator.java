package dev.docket.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Most changes to a document's bytes stop at its parser. So an input may instead be a recipe: a
 * sample's number, then edits of its JSON tree, four bytes each.
 */
final class JsonMutator {
  private static final byte MARK = (byte) 0xFE;
  private static final int MAX_EDITS = 6;
  private static final JsonNode AWKWARD =
      Json.parse(
          """
   [null, true, false, 0, -1, 1, 1.5, 2147483648, 9223372036854775807, 9223372036854775808, -9223372036854775808, 1e400,
    1e-400, 1e999999999, "", " ", ".", "*", "a.b", "a.b.c.d", "id", "%_\\\\", "\\u0000", "\\ud800", "\\ud83d\\ude00", "1e999999999", "-0",
    "0000-00-00", "9999-12-31", "+999999999-12-31T23:59:59Z", "0001-01-01T00:00:00+18:00", "P99999999999D", "99999999999999999999s", "self", "1 / 0",
    [], [null], [[]], [""], [{}], {}, {"": null}]""");

  private JsonMutator() {}

  static byte[] first(int sample) {
    return new byte[] {MARK, (byte) sample, 0, 9, 0, 0, 0, 0};
  }

  /** The document that the input stands for, which is itself unless it is a recipe. */
  static byte[] follow(byte[] input, List<byte[]> samples) {
    if (input.length < 2 || input[0] != MARK) {
      return input;
    }
    JsonNode tree;
    try {
      tree =
          Json.parse(new String(samples.get(Byte.toUnsignedInt(input[1]) % samples.size()), UTF_8));
    } catch (JacksonException notJson) {
      return input;
    }
    ByteBuffer edits = ByteBuffer.wrap(input, 2, Math.min(input.length - 2, 4 * MAX_EDITS));
    while (edits.remaining() >= 4) {
      List<Place> places = Place.within(tree).toList();
      if (places.isEmpty()) {
        break;
      }
      Place place = places.get(edits.getChar() % places.size());
      int with = edits.getChar();
      switch (with % 5) {
        case 0 -> place.remove();
        case 1, 2 -> place.set(AWKWARD.get(with / 5 % AWKWARD.size()).deepCopy());
        default -> place.set(places.get(with / 5 % places.size()).value().deepCopy());
      }
    }
    return Json.bytes(tree);
  }

  private record Place(JsonNode parent, String name, int index) {
    static Stream<Place> within(JsonNode node) {
      Stream<Place> own =
          node.isArray()
              ? IntStream.range(0, node.size()).mapToObj(index -> new Place(node, null, index))
              : node.propertyNames().stream().map(name -> new Place(node, name, -1));
      return own.flatMap(place -> Stream.concat(Stream.of(place), within(place.value())));
    }

    JsonNode value() {
      return name == null ? parent.get(index) : parent.get(name);
    }

    void set(JsonNode value) {
      if (name == null) {
        ((ArrayNode) parent).set(index, value);
      } else {
        ((ObjectNode) parent).set(name, value);
      }
    }

    void remove() {
      if (name == null) {
        ((ArrayNode) parent).remove(index);
      } else {
        ((ObjectNode) parent).remove(name);
      }
    }
  }
}
