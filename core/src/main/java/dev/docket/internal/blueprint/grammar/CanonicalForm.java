package dev.docket.internal.blueprint.grammar;

import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Computes a program's revision, which is the hash of its canonical form. Stored records name
 * revisions, so no detail of this form may ever change.
 */
public final class CanonicalForm {
  private CanonicalForm() {}

  /**
   * The order of keys is ignored, except in a mapping of checks or of a function's parameters,
   * which is hashed as a list of pairs.
   */
  public static String revision(JsonNode normalProgram) {
    return CanonicalJson.digest(declaration(Grammar.PROGRAM, normalProgram));
  }

  /** A function's declaration, as the revision counts it. */
  public static String function(JsonNode declaration) {
    return CanonicalJson.text(declaration(Grammar.FUNCTION, normalizeNumbers(declaration)));
  }

  /** A copy in which each number has one spelling: 1.50, 1.5 and 15e-1 are the same. */
  public static JsonNode normalizeNumbers(JsonNode json) {
    if (json.isNumber()) {
      return Json.parse(json.decimalValue().stripTrailingZeros().toPlainString());
    }
    return json.isContainer() ? mapValues(json, CanonicalForm::normalizeNumbers) : json;
  }

  private static JsonNode declaration(Grammar grammar, JsonNode json) {
    if (!json.isObject()) {
      return json;
    }
    ObjectNode form = Json.object();
    json.forEachEntry((name, value) -> form.set(name, member(grammar.keys().get(name), value)));
    return form;
  }

  private static JsonNode member(Grammar.@Nullable Key key, JsonNode value) {
    Grammar child = key == null ? null : key.child();
    if (key == null || child == null || !value.isContainer()) {
      return value;
    }
    return switch (key.shape()) {
      case ORDERED, PARAMETERS -> pairs(mapValues(value, each -> declaration(child, each)));
      case NAMED, LISTED -> mapValues(value, each -> declaration(child, each));
      default -> declaration(child, value);
    };
  }

  private static JsonNode pairs(JsonNode object) {
    ArrayNode pairs = Json.array();
    object.forEachEntry((name, value) -> pairs.addArray().add(name).add(value));
    return pairs;
  }

  private static JsonNode mapValues(JsonNode container, UnaryOperator<JsonNode> change) {
    if (container.isArray()) {
      return Json.array().addAll(container.valueStream().map(change).toList());
    }
    ObjectNode object = Json.object();
    container.forEachEntry((name, value) -> object.set(name, change.apply(value)));
    return object;
  }
}
