package dev.docket.internal.web.mcp;

import static java.util.Objects.requireNonNull;

import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.PreflightActions;
import dev.docket.action.RecordExplanation;
import dev.docket.api.Docket;
import dev.docket.audit.GetSubject;
import dev.docket.discovery.GetCapabilities;
import dev.docket.discovery.Manifest;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.execution.ActionRequestReader;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.AuditPaging;
import dev.docket.internal.request.RequestMembers;
import dev.docket.internal.support.Faults;
import dev.docket.internal.transport.ErrorEnvelope;
import dev.docket.query.Operator;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs the MCP tools. Their descriptions and schemas are in {@code tools.json}. */
final class McpTools {
  private static final String SOURCE = "mcp";

  private final Docket docket;
  private final JsonNode catalog = readCatalog();

  /** The body that the same request would get by HTTP. */
  record ToolResult(JsonNode body, boolean refused) {}

  /** Who calls, and the HTTP request's correlation id, which is generated unless it was sent. */
  record Caller(Actor actor, String correlationId, ActionRequest.Lineage lineage) {
    boolean isAuditor() {
      return actor.has(Roles.AUDITOR);
    }
  }

  McpTools(Docket docket) {
    this.docket = docket;
  }

  String instructions() {
    return catalog.path("instructions").asString();
  }

  /**
   * The tools of an auditor, or of anyone else. A tool's {@code inputSchema} is named in the file,
   * since two tools share one.
   */
  <T> List<T> definitions(Class<T> type, boolean auditor) {
    List<T> definitions = new ArrayList<>();
    List<JsonNode> tools = new ArrayList<>(catalog.path("tools").values());
    if (auditor) {
      tools.addAll(catalog.path("auditorTools").values());
    }
    for (JsonNode tool : tools) {
      JsonNode schema = catalog.path("schemas").path(tool.path("inputSchema").asString());
      definitions.add(
          McpSupport.MAPPER.convertValue(
              ((ObjectNode) tool.deepCopy()).set("inputSchema", schema), type));
    }
    return definitions;
  }

  ToolResult call(String tool, Caller caller, @Nullable Map<String, Object> arguments) {
    try {
      Object result = run(tool, caller, arguments == null ? Json.object() : Json.tree(arguments));
      JsonNode body = Json.tree(result);
      // To explain a refusal is a success.
      return new ToolResult(body, body.has("error") && !(result instanceof RecordExplanation));
    } catch (RuntimeException failure) {
      return new ToolResult(
          Json.tree(ErrorEnvelope.of(Faults.problem(failure), caller.correlationId())), true);
    }
  }

  private Object run(String tool, Caller caller, JsonNode arguments) {
    Actor actor = caller.actor();
    return switch (tool) {
      case "describe" -> describe(actor, stringArguments(arguments, "entity", "id"));
      case "query" -> docket.call(new RunQuery(actor, QueryRequest.read(arguments)));
      case "preflight" -> docket.call(new PreflightActions(actor, request(caller, arguments)));
      case "execute" -> docket.call(new ExecuteActions(actor, request(caller, arguments)));
      case "explain" ->
          docket.call(
              new ExplainRecord(
                  actor, required(stringArguments(arguments, "recordId"), "recordId")));
      case "subject" -> subject(actor, stringArguments(arguments, "entity", "id", "after"));
      default -> throw new IllegalArgumentException("No tool is named " + tool);
    };
  }

  /** An agent cannot pass its request off as coming from elsewhere. */
  private static ActionRequest request(Caller caller, JsonNode arguments) {
    ActionRequest sent = ActionRequestReader.read(arguments).withSource(SOURCE);
    return sent.withLineage(sent.lineage().orElse(caller.lineage()));
  }

  private GetSubject.Report subject(Actor actor, Map<String, String> arguments) {
    return docket.call(
        new GetSubject(
            actor,
            required(arguments, "entity"),
            required(arguments, "id"),
            arguments.get("after"),
            AuditPaging.DEFAULT_LIMIT));
  }

  private static String required(Map<String, String> arguments, String name) {
    String value = arguments.get(name);
    if (value == null) {
      throw RequestMembers.invalid(name, "is required");
    }
    return value;
  }

  private JsonNode describe(Actor actor, Map<String, String> target) {
    String entity = target.get("entity");
    Manifest allowed = docket.call(new GetCapabilities(actor, entity, target.get("id")));
    return entity == null
        ? CapabilitiesSummary.ofAll(allowed)
        : CapabilitiesSummary.ofEntity(allowed, entity);
  }

  private static Map<String, String> stringArguments(JsonNode arguments, String... known) {
    Map<String, String> texts = new HashMap<>();
    for (var member : arguments.properties()) {
      if (!List.of(known).contains(member.getKey())) {
        throw RequestMembers.invalid(
            member.getKey(), "is not known here; there are " + String.join(", ", known));
      }
      if (member.getValue().isString()) {
        texts.put(member.getKey(), member.getValue().stringValue());
      } else if (!member.getValue().isNull()) {
        throw RequestMembers.invalid(member.getKey(), "must be text");
      }
    }
    return texts;
  }

  private static JsonNode readCatalog() {
    try (InputStream file = requireNonNull(McpTools.class.getResourceAsStream("tools.json"))) {
      JsonNode catalog = Json.MAPPER.readTree(file);
      catalog
          .withObject("/schemas/query/properties/filter/properties/op")
          .set("enum", Json.tree(Operator.wireNames()));
      return catalog;
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
