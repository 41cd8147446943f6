package dev.docket.internal.blueprint.expression;

import dev.docket.internal.json.Json;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The value of a file field. Holding one is the right to read its bytes, so only an upload and the
 * log may supply one, and never JSON that a caller or an expression wrote.
 */
public record FileValue(String name, String mediaType, long bytes, String sha256)
    implements Struct {
  public static final int MAX_NAME_LENGTH = 255;
  public static final ValueType.StructType TYPE = new ValueType.StructType("docket:file");
  public static final Map<String, ValueType> MEMBERS =
      Map.of(
          "name", ValueType.Scalar.STRING,
          "mediaType", ValueType.Scalar.STRING,
          "bytes", ValueType.Scalar.INTEGER,
          "sha256", ValueType.Scalar.STRING);

  /** Its class tells a file's JSON from a map with the same members, until it is copied. */
  @SuppressWarnings({"serial", "unchecked"}) // It inherits both from ObjectNode.
  private static final class Node extends ObjectNode {
    Node() {
      super(Json.NODES);
    }
  }

  /** Reads JSON that Docket wrote for a file. */
  public static FileValue read(JsonNode json) {
    return new FileValue(
        json.path("name").asString(""),
        json.path("mediaType").asString(""),
        json.path("bytes").asLong(0),
        json.path("sha256").asString(""));
  }

  /** The digests of the files in a tree that has just been made from expressions' values. */
  public static Stream<String> digestsIn(JsonNode tree) {
    return tree instanceof Node
        ? Stream.of(read(tree).sha256())
        : tree.valueStream().flatMap(FileValue::digestsIn);
  }

  public ObjectNode toJson() {
    return new Node()
        .put("name", name)
        .put("mediaType", mediaType)
        .put("bytes", Math.toIntExact(bytes))
        .put("sha256", sha256);
  }

  @Override
  public @Nullable Object field(String member) {
    return switch (member) {
      case "name" -> name;
      case "mediaType" -> mediaType;
      case "bytes" -> Long.valueOf(bytes);
      case "sha256" -> sha256;
      default -> null;
    };
  }
}
