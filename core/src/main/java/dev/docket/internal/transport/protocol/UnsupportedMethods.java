package dev.docket.internal.transport.protocol;

import dev.docket.admission.AdmissionError;
import dev.docket.error.RefusedException;
import dev.docket.internal.request.NameRules;
import dev.docket.internal.request.ProtocolLimits;
import dev.docket.internal.transport.rpc.RpcError;
import dev.docket.internal.transport.rpc.RpcException;
import dev.docket.internal.transport.rpc.RpcMessage;
import dev.docket.internal.transport.rpc.RpcParams;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * The methods that need an executor. Docket knows their names and checks their params, since the
 * protocol tells a malformed call from one that this server cannot serve.
 */
final class UnsupportedMethods {
  private static final int MAX_NAME_LENGTH = 128;
  private static final int MAX_VARIABLES = 64;
  private static final Pattern NODE = Pattern.compile("[A-Za-z_][A-Za-z0-9_.-]{0,127}");
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,127}");
  private static final Pattern REPOSITORY =
      Pattern.compile("(?=.{3,255}$)[A-Za-z0-9._-]+/[A-Za-z0-9._-]+");
  private static final Pattern REVISION = Pattern.compile("[0-9a-f]{40}");
  private static final Pattern BRANCH = Pattern.compile("(?s).{1,255}");
  private static final Pattern MODEL = Pattern.compile("(?s).{1,128}");

  private static final Map<String, Consumer<RpcParams>> CALLS =
      Map.of(
          "run/submit",
          UnsupportedMethods::submit,
          "run/list",
          RpcParams::only,
          "run/status",
          params -> params.only("runId").text("runId"),
          "run/force",
          params -> params.only("runId").text("runId"));

  static final Map<String, Consumer<RpcParams>> SUBSCRIPTIONS =
      Map.of(
          "logs", RpcParams::only,
          "agent/attach", params -> execution(params.only("execution")),
          "run/watch", params -> runFromCursor(params.only("runId", "fromCursor")),
          "run/logs",
              params -> {
                runFromCursor(params.only("runId", "fromCursor", "execution"));
                params.nullable("execution", name -> execution(params));
              },
          "run/attach",
              params -> {
                params.only("runId", "execution").text("runId");
                execution(params);
              });

  private UnsupportedMethods() {}

  /** The error for a call of any method that Docket does not serve. */
  static RpcError errorFor(RpcMessage.Call call) {
    Consumer<RpcParams> check = CALLS.getOrDefault(call.method(), SUBSCRIPTIONS.get(call.method()));
    if (check == null) {
      return RpcError.METHOD_NOT_FOUND;
    }
    var params = RpcParams.of(call);
    try {
      check.accept(params);
    } catch (RpcException | RefusedException violation) {
      return RpcError.SCHEMA_VIOLATION;
    }
    return RpcError.domain(
        AdmissionError.INVALID_PHASE.name(),
        "Docket admits graphs and does not execute them",
        null);
  }

  private static void runFromCursor(RpcParams params) {
    params.text("runId");
    params.nullable("fromCursor", params::text);
  }

  private static JsonNode execution(RpcParams params) {
    return params.value(
        "execution",
        value -> value.isString() && NameRules.isValid(value.stringValue(), MAX_NAME_LENGTH),
        "a name");
  }

  private static void submit(RpcParams params) {
    params.only("runId", "submission").text("runId");
    RpcParams submission =
        params
            .object("submission")
            .only("title", "graph", "initialInput", "runtime", "source", "submissionKey");
    ProtocolLimits.requireText("title", submission.text("title"));
    ProtocolLimits.requireText("submissionKey", submission.text("submissionKey"));
    ClusterRequestDecoder.graph(submission);
    submission.value("initialInput");
    runtime(submission.object("runtime").only("harness", "provider", "size", "nodes"));
    RpcParams source = submission.object("source").only("repository", "branch", "revision");
    matching(source, "repository", REPOSITORY);
    matching(source, "branch", BRANCH);
    matching(source, "revision", REVISION);
  }

  private static void runtime(RpcParams runtime) {
    boolean codex = runtime.oneOf("harness", "codex", "claude").equals("codex");
    runtime.oneOf("provider", codex ? "openai" : "anthropic", "openrouter");
    runtime.oneOf("size", "tiny", "small", "standard", "large");
    RpcParams nodes = runtime.object("nodes");
    for (String name : nodes.names()) {
      if (!NODE.matcher(name).matches()) {
        throw RpcParams.violation("nodes must be keyed by node names");
      }
      binding(nodes.object(name));
    }
  }

  private static void binding(RpcParams binding) {
    if (binding.oneOf("kind", "agent", "git_delivery").equals("agent")) {
      matching(binding.only("kind", "env", "model", "effort", "sessionScope"), "model", MODEL);
      binding.nullable(
          "effort", name -> binding.oneOf(name, "low", "medium", "high", "xhigh", "max"));
      binding.optional("sessionScope", name -> binding.oneOf(name, "execution", "node_instance"));
    } else {
      binding.only("kind", "env");
    }
    binding.optional(
        "env",
        name -> binding.value(name, UnsupportedMethods::isEnvironment, "a list of distinct names"));
  }

  private static boolean isEnvironment(JsonNode names) {
    return names.isArray()
        && names.size() <= MAX_VARIABLES
        && names.valueStream().filter(name -> matches(name, VARIABLE)).distinct().count()
            == names.size();
  }

  private static void matching(RpcParams params, String name, Pattern pattern) {
    params.value(name, value -> matches(value, pattern), "text that matches " + pattern);
  }

  private static boolean matches(JsonNode value, Pattern pattern) {
    return value.isString() && pattern.matcher(value.stringValue()).matches();
  }
}
