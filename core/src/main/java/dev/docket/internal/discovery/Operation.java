package dev.docket.internal.discovery;

import dev.docket.internal.json.Json;
import java.util.List;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Adds one route to an OpenAPI document, with its path's parameters and the error envelope. */
final class Operation {
  private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");
  private static final String JSON = "application/json";

  private final ObjectNode operation;
  private final RecordSchemas records;

  Operation(ObjectNode document, String method, String path, String tag, String id) {
    records = new RecordSchemas(document.withObject("/components/schemas"));
    operation = document.withObjectProperty("paths").withObjectProperty(path).putObject(method);
    operation.put("operationId", id).putArray("tags").add(tag);
    operation.withObject("/responses/default").put("$ref", "#/components/responses/Failure");
    for (String name : VARIABLE.matcher(path).results().map(match -> match.group(1)).toList()) {
      if (document.at("/components/parameters").has(name)) {
        parameters(name);
      } else {
        parameter(name, "path", records.of(String.class)).put("required", true);
      }
    }
  }

  Operation summary(String text) {
    operation.put("summary", text);
    return this;
  }

  Operation roles(List<String> roles) {
    operation.set("x-roles", Json.tree(roles));
    return this;
  }

  Operation anonymous() {
    operation.putArray("security");
    return this;
  }

  /** Parameters that the document's components define. */
  Operation parameters(String... names) {
    for (String name : names) {
      operation
          .withArrayProperty("parameters")
          .addObject()
          .put("$ref", "#/components/parameters/" + name);
    }
    return this;
  }

  /** Optional parameters in the URL's query. */
  Operation query(Class<?> type, String... names) {
    for (String name : names) {
      parameter(name, "query", records.of(type));
    }
    return this;
  }

  ObjectNode parameter(String name, String place, ObjectNode schema) {
    ObjectNode parameter = operation.withArrayProperty("parameters").addObject();
    return parameter.put("name", name).put("in", place).set("schema", schema);
  }

  Operation body(String schema) {
    return body(schema, true);
  }

  Operation body(String schema, boolean required) {
    content(operation.putObject("requestBody").put("required", required), JSON)
        .set("schema", JsonSchemas.reference(schema));
    return this;
  }

  /** A body of any bytes and any media type. */
  Operation binaryBody() {
    content(operation.putObject("requestBody").put("required", true), "*/*")
        .putObject("schema")
        .put("type", "string")
        .put("format", "binary");
    return this;
  }

  Operation answers(String schema) {
    content(response(200, "Done."), JSON).set("schema", JsonSchemas.reference(schema));
    return this;
  }

  Operation answers(Class<?> type) {
    return answers(200, "Done.", type);
  }

  Operation answers(int status, String description, Class<?> type) {
    content(response(status, description), JSON).set("schema", records.of(type));
    return this;
  }

  /** An answer that is not one JSON value. */
  Operation streams(String mediaType, String description) {
    content(response(200, description), mediaType).set("schema", records.of(String.class));
    return this;
  }

  Operation withoutContent(int status, String description) {
    response(status, description);
    return this;
  }

  private ObjectNode response(int status, String description) {
    return operation
        .withObjectProperty("responses")
        .putObject(Integer.toString(status))
        .put("description", description);
  }

  private static ObjectNode content(ObjectNode message, String mediaType) {
    return message.putObject("content").putObject(mediaType);
  }
}
