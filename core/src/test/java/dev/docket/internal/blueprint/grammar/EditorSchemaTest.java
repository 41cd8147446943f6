package dev.docket.internal.blueprint.grammar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.error.ErrorKind;
import dev.docket.internal.blueprint.grammar.Grammar.Key;
import dev.docket.internal.blueprint.link.ErrorCatalog;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class EditorSchemaTest {
  private static final Path ROOT = Path.of(System.getProperty("docket.root", ".."));

  @Test
  void theSchemaSaysWhatTheGrammarSays() throws IOException {
    Path expected = ROOT.resolve("core/target/blueprint.schema.json");
    Files.writeString(
        expected, Json.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(schema()) + "\n");

    assertThat(
            Json.parse(Files.readString(ROOT.resolve("docs/blueprint.schema.json")))
                .equals(schema()))
        .as("docs/blueprint.schema.json is current; if not, copy %s over it", expected)
        .isTrue();
  }

  @Test
  void theReferenceNamesEveryKey() throws IOException {
    String reference =
        Files.readString(ROOT.resolve("docs/write/language.md"))
            + Files.readString(ROOT.resolve("docs/write/functions.md"))
            + Files.readString(ROOT.resolve("docs/write/schedules.md"))
            + Files.readString(ROOT.resolve("docs/write/effects.md"))
            + Files.readString(ROOT.resolve("docs/write/inbound.md"));

    assertThat(Stream.of(Grammar.values()).flatMap(kind -> kind.keys().keySet().stream()))
        .allMatch(key -> reference.contains("`" + key + "`"));
  }

  private static ObjectNode schema() {
    ObjectNode schema =
        Json.object()
            .put("$schema", "http://json-schema.org/draft-07/schema#")
            .put("title", "Docket Blueprint")
            .put(
                "description",
                "One file of a program. Files are merged by key, so only a list's items have required keys.");
    schema.putArray("allOf").add(reference(name(Grammar.PROGRAM)));
    ObjectNode definitions = schema.putObject("definitions");
    definitions.set(
        "expression",
        type("string", "number", "boolean", "null").put("description", "A CEL expression."));
    definitions.set("expressions", mapping(reference("expression")));
    definitions.set("names", list(type("string")).put("uniqueItems", true));
    Stream.of(Grammar.values()).forEach(kind -> definitions.set(name(kind), declaration(kind)));
    return schema;
  }

  private static ObjectNode declaration(Grammar kind) {
    ObjectNode schema = type("object", "null").put("additionalProperties", false);
    ObjectNode properties = schema.putObject("properties");
    kind.keys()
        .forEach((name, key) -> properties.set(name, choices(kind, name).orElse(value(key))));
    if (kind == Grammar.STEP || kind == Grammar.REMEDY) {
      schema.set(
          "required",
          Json.tree(
              kind.keys().keySet().stream()
                  .filter(name -> kind.keys().get(name).required())
                  .toList()));
    }
    return schema;
  }

  private static Optional<JsonNode> choices(Grammar kind, String key) {
    List<?> choices =
        switch (key) {
          case "type" ->
              kind == Grammar.REMEDY
                  ? ErrorCatalog.REMEDY_TYPES
                  : List.copyOf(new TreeSet<>(FieldTypeReader.OPTIONS.keySet()));
          case "missed" -> List.of("latest", "all");
          case "kind" -> List.of(ErrorKind.values());
          case "unique" -> kind == Grammar.FIELD ? List.of(true, false, "caseInsensitive") : null;
          default -> null;
        };
    return Optional.ofNullable(choices).map(found -> Json.object().set("enum", Json.tree(found)));
  }

  private static JsonNode value(Key key) {
    return switch (key.shape()) {
      case TEXT -> type("string");
      case FLAG -> type("boolean");
      case FLAG_OR_TEXT -> type("boolean", "string");
      case WHOLE -> type("integer");
      case TEXTS -> reference("names");
      case TEXT_OR_TEXTS ->
          Json.object().set("anyOf", Json.array().add(type("string")).add(reference("names")));
      case GROUPS -> list(reference("names"));
      case VALUE -> Json.object();
      case VALUES -> type("object", "null");
      case EXPRESSION -> reference("expression");
      case EXPRESSIONS -> reference("expressions");
      case EVENTS -> mapping(reference("expressions"));
      case ONE -> reference(name(key.child()));
      case NAME_OR_ONE ->
          Json.object()
              .set("anyOf", Json.array().add(type("string")).add(reference(name(key.child()))));
      case PARAMETERS -> mapping(value(new Key(Grammar.Shape.NAME_OR_ONE, key.child(), false)));
      case LISTED -> type("array", "null").set("items", reference(name(key.child())));
      case NAMED, ORDERED -> mapping(reference(name(key.child())));
    };
  }

  private static String name(Grammar kind) {
    return kind.noun().replace(' ', '-');
  }

  private static ObjectNode type(String... names) {
    return Json.object().set("type", Json.tree(names.length == 1 ? names[0] : names));
  }

  private static ObjectNode reference(String name) {
    return Json.object().put("$ref", "#/definitions/" + name);
  }

  private static ObjectNode list(JsonNode items) {
    return type("array").set("items", items);
  }

  private static ObjectNode mapping(JsonNode values) {
    return type("object", "null").set("additionalProperties", values);
  }
}
