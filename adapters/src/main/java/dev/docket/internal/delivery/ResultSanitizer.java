package dev.docket.internal.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.internal.json.Json;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import java.math.BigDecimal;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Filters, redacts and bounds an adapter's result before it goes into the log permanently. */
final class ResultSanitizer {
  /** Text of a number as large as 1e999999999 would fill the memory. */
  private static final int MAX_DIGITS = 100;

  private static final int MAX_DEPTH = 32;

  /** Ends a sentence about a value that is not within the limits. */
  static final String PAST_LIMITS =
      "nests more than %d deep, or has a number of more than %d digits."
          .formatted(MAX_DEPTH, MAX_DIGITS);

  private ResultSanitizer() {}

  static Outcome sanitize(JsonNode result, Delivery delivery) {
    if (delivery.resultFilter().isEmpty()) {
      return Outcome.delivered();
    }
    JsonNode wanted = delivery.resultFilter().apply(result);
    if (!isWithinLimits(wanted)) {
      return Outcome.unreadable("The result " + PAST_LIMITS);
    }
    JsonNode kept = redact(wanted, delivery.target());
    return Json.bytes(kept).length > Outcome.MAX_RESULT_BYTES
        ? Outcome.unreadable(
            "What onSuccess reads of the result is more than "
                + Outcome.MAX_RESULT_BYTES
                + " bytes.")
        : new Outcome.Delivered(kept);
  }

  static boolean isWithinLimits(JsonNode value) {
    return isStorable(value, MAX_DEPTH);
  }

  /** Replaces unpaired surrogates, which would not survive being stored and read back. */
  static String wellFormed(String text) {
    return new String(text.getBytes(UTF_8), UTF_8);
  }

  private static boolean isStorable(JsonNode value, int depthLeft) {
    if (value.isContainer()) {
      return depthLeft > 0 && value.valueStream().allMatch(part -> isStorable(part, depthLeft - 1));
    }
    return value.isString()
        || value.isBoolean()
        || value.isNull()
        || value.isMissingNode()
        || value.decimalValueOpt().filter(ResultSanitizer::isStorable).isPresent();
  }

  private static boolean isStorable(BigDecimal number) {
    return Math.abs((long) number.scale()) <= MAX_DIGITS && number.precision() <= MAX_DIGITS;
  }

  private static JsonNode redact(JsonNode value, Target target) {
    if (value.isString()) {
      return Json.NODES.stringNode(wellFormed(target.redactExceptLink(value.stringValue())));
    }
    if (value.isArray()) {
      return Json.array().addAll(value.valueStream().map(item -> redact(item, target)).toList());
    }
    if (value.isObject()) {
      ObjectNode object = Json.object();
      value.forEachEntry(
          (name, member) -> object.set(wellFormed(target.redact(name)), redact(member, target)));
      return object;
    }
    return value.isMissingNode() ? Json.NODES.nullNode() : value;
  }
}
