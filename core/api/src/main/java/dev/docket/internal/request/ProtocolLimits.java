package dev.docket.internal.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.admission.AdmissionError;
import dev.docket.error.ErrorCode;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.MalformedGraphException;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.ProtocolJson;
import dev.docket.value.AnyValue;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The protocol's rules for values. Requests check them as they are built, so a caller on the Axon
 * bus can store nothing that a JSON-RPC client could not.
 */
public final class ProtocolLimits {
  /** The largest integer that every JSON implementation holds exactly. */
  public static final long MAX_INTEGER = (1L << 53) - 1;

  public static final int MAX_TEXT_LENGTH = 256;
  public static final int MAX_LABELS = 64;
  public static final int MAX_PAGE = 100;

  private static final int MAX_QUOTED_LENGTH = 60;

  private ProtocolLimits() {}

  /** Quotes a user's text for a message: escaped, on one line and shortened. */
  public static String quote(String text) {
    return text.codePointCount(0, text.length()) <= MAX_QUOTED_LENGTH
        ? Json.text(text)
        : Json.text(text.substring(0, text.offsetByCodePoints(0, MAX_QUOTED_LENGTH)) + "...");
  }

  /** Checks an idempotency key, or a label's name or value. */
  public static void requireText(String member, @Nullable String text) {
    if (text == null || !NameRules.isValid(text, MAX_TEXT_LENGTH)) {
      throw AdmissionError.schemaViolation(member + " " + NameRules.rule(MAX_TEXT_LENGTH));
    }
  }

  public static void requireGeneration(long generation) {
    if (generation < 0 || generation > MAX_INTEGER) {
      throw AdmissionError.schemaViolation(
          "ifGeneration must be an integer from 0 to " + MAX_INTEGER);
    }
  }

  public static void requirePresent(String member, @Nullable Object value) {
    if (value == null) {
      throw AdmissionError.schemaViolation(member + " is required");
    }
  }

  public static void requirePage(int limit) {
    if (limit < 1 || limit > MAX_PAGE) {
      throw ErrorCode.REQUEST_INVALID.refusal("The limit must be from 1 to " + MAX_PAGE + ".");
    }
  }

  /**
   * Checks the graph against the schema. Its records can be built by hand, and an invalid one could
   * not be read back from the log.
   */
  public static GraphSpec checkedGraph(GraphSpec graph) {
    requirePresent("graph", graph);
    try {
      return GraphSpec.decode(graph.toJson());
    } catch (MalformedGraphException malformed) {
      throw AdmissionError.schemaViolation(malformed.reason());
    }
  }

  /** A copy in which integers of 64 bits stay integers and every other number is a double. */
  public static @Nullable AnyValue normalizedInput(@Nullable Object value) {
    if (value == null) {
      return null;
    }
    JsonNode tree = value instanceof JsonNode node ? node : Json.tree(value);
    return tree.isMissingNode() ? null : AnyValue.of(copy(tree, 0));
  }

  private static JsonNode copy(JsonNode value, int depth) {
    if (depth > ProtocolJson.MAX_DEPTH) {
      throw AdmissionError.schemaViolation(
          "the input nests deeper than " + ProtocolJson.MAX_DEPTH + " levels");
    }
    if (value.isObject()) {
      ObjectNode object = Json.object();
      value.forEachEntry((name, member) -> object.set(name, copy(member, depth + 1)));
      return object;
    }
    if (value.isArray()) {
      ArrayNode array = Json.array();
      value.forEach(item -> array.add(copy(item, depth + 1)));
      return array;
    }
    if (value.isString() && !UTF_8.newEncoder().canEncode(value.stringValue())) {
      throw AdmissionError.schemaViolation("the input holds half a surrogate pair");
    }
    return value.isNumber() ? number(value) : value;
  }

  private static JsonNode number(JsonNode number) {
    if (number.isIntegralNumber()) {
      BigInteger whole = number.bigIntegerValue();
      if (whole.bitLength() < Long.SIZE) {
        return whole.bitLength() < Integer.SIZE
            ? Json.NODES.numberNode(whole.intValue())
            : Json.NODES.numberNode(whole.longValue());
      }
      if (whole.signum() > 0 && whole.bitLength() == Long.SIZE) {
        return Json.NODES.numberNode(whole);
      }
    }
    double nearest = number.numberValue().doubleValue();
    if (!Double.isFinite(nearest)) {
      throw AdmissionError.schemaViolation("the input holds a number that is not a finite double");
    }
    // Fingerprints are stored, and the JDK's digits for a double differ between its versions.
    var shortest = new BigDecimal(NumberOutput.toString(nearest, true));
    return Json.NODES.numberNode(shortest.scale() == 0 ? shortest.setScale(1) : shortest);
  }
}
