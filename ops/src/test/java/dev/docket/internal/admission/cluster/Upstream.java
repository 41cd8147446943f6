package dev.docket.internal.admission.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.docket.internal.json.Json;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/** The protocol's published goldens and schemas, read where they lie. */
final class Upstream {
  private static final Map<String, Schema> SCHEMAS = new ConcurrentHashMap<>();

  private Upstream() {}

  static String text(String file) {
    try {
      return Files.readString(Shared.path("open-engine/upstream/" + file));
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  static JsonNode json(String file) {
    return Json.parse(text(file));
  }

  static void assertValid(String definition, JsonNode value) {
    Schema schema =
        SCHEMAS.computeIfAbsent(
            definition,
            name ->
                SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                    .getSchema(
                        Json.object()
                            .put("$ref", "#/$defs/" + name)
                            .set("$defs", json("schema.json").get("$defs"))));
    assertThat(schema.validate(value)).as("%s as %s", value, definition).isEmpty();
  }

  static void assertValidResponse(String request, JsonNode response) {
    if (response.has("error")) {
      assertValid("JsonRpcErrorResponse", response);
    } else {
      String method = Json.parse(request).get("method").asString();
      assertValid(
          Character.toUpperCase(method.charAt(0)) + method.substring(1) + "Result",
          response.get("result"));
    }
  }
}
