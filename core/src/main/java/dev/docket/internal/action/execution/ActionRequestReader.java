package dev.docket.internal.action.execution;

import static dev.docket.internal.request.RequestMembers.invalid;
import static java.util.Objects.requireNonNullElse;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.GetOrigins;
import dev.docket.identity.Actor;
import dev.docket.internal.request.RequestMembers;
import dev.docket.value.AnyValue;
import dev.docket.value.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * Reads an action request from JSON. Anything that it doesn't know is refused, since a misspelt
 * {@code ifVersion} must not pass for none.
 */
public final class ActionRequestReader {
  private ActionRequestReader() {}

  /** Throws {@code REQUEST_INVALID}, naming the member at fault. */
  public static ActionRequest read(JsonNode json) {
    var request =
        RequestMembers.of(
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
    RequestMembers lineage =
        request.object("lineage", "correlationId", "causationId", "traceparent");
    RequestMembers budget = request.object("budget", "timeoutMs", "maxWrites");
    return new ActionRequest(
        commands(request),
        request.text("source"),
        request.text("idempotencyKey"),
        atomicity(request),
        request.flag("resume"),
        new ActionRequest.Lineage(
            lineage.text("correlationId"),
            lineage.text("causationId"),
            lineage.text("traceparent")),
        new ActionRequest.Budget(budget.whole("timeoutMs"), budget.whole("maxWrites")),
        AnyValue.ofNullable(request.get("context")));
  }

  /** Reads the body of a request for origins. */
  public static GetOrigins readOrigins(Actor actor, JsonNode json) {
    var request = RequestMembers.of("", json, "entity", "ids", "file");
    JsonNode ids = json.path("ids");
    if (!ids.isArray() || !ids.valueStream().allMatch(JsonNode::isString)) {
      throw invalid("ids", "must be a list of texts");
    }
    List<String> texts = ids.valueStream().map(JsonNode::asString).toList();
    return new GetOrigins(
        actor, request.requiredText("entity"), texts, request.requiredText("file"));
  }

  private static ActionRequest.Atomicity atomicity(RequestMembers request) {
    return switch (requireNonNullElse(request.text("atomicity"), "request")) {
      case "request" -> ActionRequest.Atomicity.REQUEST;
      case "command" -> ActionRequest.Atomicity.COMMAND;
      default -> throw invalid("atomicity", "must be \"request\" or \"command\"");
    };
  }

  private static List<ActionCommand> commands(RequestMembers request) {
    JsonNode list = request.get("commands");
    if (list == null || !list.isArray()) {
      throw invalid("commands", "must be a list of commands");
    }
    List<ActionCommand> commands = new ArrayList<>();
    for (JsonNode json : list) {
      String path = "commands[" + commands.size() + "]";
      var command =
          RequestMembers.of(path, json, "action", "id", "ifVersion", "payload", "evidence");
      commands.add(
          new ActionCommand(
              command.requiredText("action"),
              command.text("id"),
              command.whole("ifVersion"),
              Values.of(command.anyObject("payload")),
              evidence(command)));
    }
    return commands;
  }

  private static Map<String, ActionCommand.Attachment> evidence(RequestMembers command) {
    Map<String, ActionCommand.Attachment> evidence = new LinkedHashMap<>();
    for (var member : command.anyObject("evidence").properties()) {
      String path = command.pathOf("evidence." + member.getKey());
      var document = RequestMembers.of(path, member.getValue(), "mediaType", "base64");
      evidence.put(
          member.getKey(),
          new ActionCommand.Attachment(
              document.requiredText("mediaType"), document.requiredText("base64")));
    }
    return evidence;
  }
}
