package dev.docket.internal.action.execution;

import static java.util.Objects.requireNonNullElse;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.GetOrigins;
import dev.docket.error.ErrorCode;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.internal.support.Excerpts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads an action request from JSON. Anything that it doesn't know is refused, since a misspelt
 * {@code ifVersion} must not pass for none.
 */
public final class ActionRequestReader {
  private ActionRequestReader() {}

  /** Throws {@code REQUEST_INVALID}, naming the member at fault. */
  public static ActionRequest read(JsonNode json) {
    var request =
        Members.of(
            "",
            json,
            "commands",
            "source",
            "idempotencyKey",
            "atomicity",
            "resume",
            "lineage",
            "budget",
            "context");
    Members lineage = request.object("lineage", "correlationId", "causationId");
    Members budget = request.object("budget", "timeoutMs", "maxWrites");
    return new ActionRequest(
        commands(request),
        request.text("source"),
        request.text("idempotencyKey"),
        atomicity(request),
        request.flag("resume"),
        new ActionRequest.Lineage(lineage.text("correlationId"), lineage.text("causationId")),
        new ActionRequest.Budget(budget.whole("timeoutMs"), budget.whole("maxWrites")),
        request.get("context"));
  }

  /** Reads the body of a request for origins. */
  public static GetOrigins readOrigins(Actor actor, JsonNode json) {
    var request = Members.of("", json, "entity", "ids", "file");
    JsonNode ids = json.path("ids");
    if (!ids.isArray() || !ids.valueStream().allMatch(JsonNode::isString)) {
      throw invalid("ids", "must be a list of texts");
    }
    List<String> texts = ids.valueStream().map(JsonNode::asString).toList();
    return new GetOrigins(
        actor, request.requiredText("entity"), texts, request.requiredText("file"));
  }

  private static ActionRequest.Atomicity atomicity(Members request) {
    return switch (requireNonNullElse(request.text("atomicity"), "request")) {
      case "request" -> ActionRequest.Atomicity.REQUEST;
      case "command" -> ActionRequest.Atomicity.COMMAND;
      default -> throw invalid("atomicity", "must be \"request\" or \"command\"");
    };
  }

  private static List<ActionCommand> commands(Members request) {
    JsonNode list = request.get("commands");
    if (list == null || !list.isArray()) {
      throw invalid("commands", "must be a list of commands");
    }
    List<ActionCommand> commands = new ArrayList<>();
    for (JsonNode json : list) {
      String path = "commands[" + commands.size() + "]";
      var command = Members.of(path, json, "action", "id", "ifVersion", "payload", "evidence");
      commands.add(
          new ActionCommand(
              command.requiredText("action"),
              command.text("id"),
              command.whole("ifVersion"),
              command.anyObject("payload"),
              evidence(command)));
    }
    return commands;
  }

  private static Map<String, ActionCommand.Attachment> evidence(Members command) {
    Map<String, ActionCommand.Attachment> evidence = new LinkedHashMap<>();
    for (var member : command.anyObject("evidence").properties()) {
      String path = command.pathOf("evidence." + member.getKey());
      var document = Members.of(path, member.getValue(), "mediaType", "base64");
      evidence.put(
          member.getKey(),
          new ActionCommand.Attachment(
              document.requiredText("mediaType"), document.requiredText("base64")));
    }
    return evidence;
  }

  /** The refusal of one member of a request. The rule ends a sentence about it. */
  public static RefusedException invalid(String path, String rule) {
    String shown = Excerpts.shorten(path, 200);
    return new RefusedException(
        ErrorCode.REQUEST_INVALID
            .problem((path.isEmpty() ? "The request" : shown) + " " + rule + ".")
            .withDetail("path", shown));
  }

  /** An object of the request. Null counts as absent. */
  private record Members(String path, JsonNode json) {
    static Members of(String path, JsonNode json, String... known) {
      if (!json.isObject()) {
        throw invalid(path, "must be a JSON object");
      }
      var members = new Members(path, json);
      for (String name : json.propertyNames()) {
        if (!Arrays.asList(known).contains(name)) {
          throw invalid(
              members.pathOf(name), "is not known here; there are " + String.join(", ", known));
        }
      }
      return members;
    }

    String pathOf(String name) {
      return path.isEmpty() ? name : path + "." + name;
    }

    @Nullable JsonNode get(String name) {
      return json.hasNonNull(name) ? json.get(name) : null;
    }

    private @Nullable JsonNode get(String name, Predicate<JsonNode> valid, String rule) {
      JsonNode value = get(name);
      if (value != null && !valid.test(value)) {
        throw invalid(pathOf(name), rule);
      }
      return value;
    }

    Members object(String name, String... known) {
      return of(pathOf(name), anyObject(name), known);
    }

    ObjectNode anyObject(String name) {
      return get(name, JsonNode::isObject, "must be a JSON object") instanceof ObjectNode object
          ? object
          : Json.object();
    }

    @Nullable String text(String name) {
      JsonNode value = get(name, JsonNode::isString, "must be text");
      return value == null ? null : value.stringValue();
    }

    String requiredText(String name) {
      String text = text(name);
      if (text == null) {
        throw invalid(pathOf(name), "is required");
      }
      return text;
    }

    @Nullable Long whole(String name) {
      Predicate<JsonNode> isLong = number -> number.isIntegralNumber() && number.canConvertToLong();
      JsonNode value = get(name, isLong, "must be a whole number");
      return value == null ? null : value.longValue();
    }

    boolean flag(String name) {
      JsonNode value = get(name, JsonNode::isBoolean, "must be true or false");
      return value != null && value.booleanValue();
    }
  }
}
