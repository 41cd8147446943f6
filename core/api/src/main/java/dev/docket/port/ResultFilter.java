package dev.docket.port;

import dev.docket.internal.json.Json;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/** The parts of a result that an effect's {@code onSuccess} reads. Only those are stored. */
public final class ResultFilter {
  private static final String VARIABLE = "result";
  private static final ObjectReader TREES =
      Json.MAPPER.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  public static final ResultFilter ALL = of(List.of(VARIABLE));

  private final Map<String, ResultFilter> members = new HashMap<>();
  private boolean whole;

  private ResultFilter() {}

  /** From the dotted paths that expressions read. Those of other variables are passed over. */
  public static ResultFilter of(Collection<String> paths) {
    return of(VARIABLE, paths);
  }

  /** For JSON that expressions read under another name. */
  public static ResultFilter of(String variable, Collection<String> paths) {
    var variables = new ResultFilter();
    for (String path : paths) {
      ResultFilter at = variables;
      for (String name : path.split("\\.", -1)) {
        at = at.members.computeIfAbsent(name, key -> new ResultFilter());
      }
      at.whole = true;
    }
    return variables.members.getOrDefault(variable, new ResultFilter());
  }

  /** Whether nothing of the result is read. */
  public boolean isEmpty() {
    return !whole && members.isEmpty();
  }

  /** Reads the value at the parser's current token, and builds no part that is not wanted. */
  public JsonNode read(JsonParser parser) {
    if (whole || !parser.isExpectedStartObjectToken()) {
      return TREES.readTree(parser);
    }
    ObjectNode kept = Json.object();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      parser.nextToken();
      ResultFilter inner = members.get(name);
      if (inner == null) {
        parser.skipChildren();
      } else {
        kept.set(name, inner.read(parser));
      }
    }
    return kept;
  }

  /** The wanted parts of a document. Empty unless it is one JSON value. */
  public Optional<JsonNode> parse(byte[] document) {
    try (JsonParser parser = Json.MAPPER.createParser(document)) {
      JsonNode wanted = parser.nextToken() == null ? null : read(parser);
      return parser.nextToken() == null ? Optional.ofNullable(wanted) : Optional.empty();
    } catch (JacksonException | NumberFormatException notJson) {
      return Optional.empty(); // Its message would repeat the document's words.
    }
  }

  /** The wanted parts of a value. */
  public JsonNode apply(JsonNode value) {
    if (whole || !value.isObject()) {
      return value;
    }
    ObjectNode kept = Json.object();
    value.forEachEntry(
        (name, member) -> {
          ResultFilter inner = members.get(name);
          if (inner != null) {
            kept.set(name, inner.apply(member));
          }
        });
    return kept;
  }
}
