package dev.docket.admission.wire;

import dev.docket.admission.Limits;
import dev.docket.identity.Names;
import dev.docket.rpc.Params;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * The methods that need an executor. Docket knows their names and checks their params, since the
 * protocol tells a malformed call from one that this server cannot serve.
 */
final class Unsupported {
  private static final int MAX_NAME_LENGTH = 128;
  private static final int MAX_VARIABLES = 64;
  private static final Pattern NODE = Pattern.compile("[A-Za-z_][A-Za-z0-9_.-]{0,127}");
  private static final Pattern VARIABLE = Pattern.compile("[A-Za-z_][A-Za-z0-9_]{0,127}");
  private static final Pattern REPOSITORY =
      Pattern.compile("(?=.{3,255}$)[A-Za-z0-9._-]+/[A-Za-z0-9._-]+");
  private static final Pattern REVISION = Pattern.compile("[0-9a-f]{40}");
  private static final Pattern BRANCH = Pattern.compile("(?s).{1,255}");
  private static final Pattern MODEL = Pattern.compile("(?s).{1,128}");

  static final Map<String, Consumer<Params>> CALLS =
      Map.of(
          "run/submit",
          Unsupported::submit,
          "run/list",
          Params::only,
          "run/status",
          params -> params.only("runId").text("runId"),
          "run/force",
          params -> params.only("runId").text("runId"));

  static final Map<String, Consumer<Params>> SUBSCRIPTIONS =
      Map.of(
          "logs", Params::only,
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

  private Unsupported() {}

  private static void runFromCursor(Params params) {
    params.text("runId");
    params.nullable("fromCursor", params::text);
  }

  private static JsonNode execution(Params params) {
    return params.value(
        "execution",
        value -> value.isString() && Names.isValid(value.stringValue(), MAX_NAME_LENGTH),
        "a name");
  }

  private static void submit(Params params) {
    params.only("runId", "submission").text("runId");
    Params submission =
        params
            .object("submission")
            .only("title", "graph", "initialInput", "runtime", "source", "submissionKey");
    Limits.requireText("title", submission.text("title"));
    Limits.requireText("submissionKey", submission.text("submissionKey"));
    Requests.graph(submission);
    submission.value("initialInput");
    runtime(submission.object("runtime").only("harness", "provider", "size", "nodes"));
    Params source = submission.object("source").only("repository", "branch", "revision");
    matching(source, "repository", REPOSITORY);
    matching(source, "branch", BRANCH);
    matching(source, "revision", REVISION);
  }

  private static void runtime(Params runtime) {
    boolean codex = runtime.oneOf("harness", "codex", "claude").equals("codex");
    runtime.oneOf("provider", codex ? "openai" : "anthropic", "openrouter");
    runtime.oneOf("size", "tiny", "small", "standard", "large");
    Params nodes = runtime.object("nodes");
    for (String name : nodes.names()) {
      if (!NODE.matcher(name).matches()) {
        throw Params.violation("nodes must be keyed by node names");
      }
      binding(nodes.object(name));
    }
  }

  private static void binding(Params binding) {
    if (binding.oneOf("kind", "agent", "git_delivery").equals("agent")) {
      matching(binding.only("kind", "env", "model", "effort", "sessionScope"), "model", MODEL);
      binding.nullable(
          "effort", name -> binding.oneOf(name, "low", "medium", "high", "xhigh", "max"));
      binding.optional("sessionScope", name -> binding.oneOf(name, "execution", "node_instance"));
    } else {
      binding.only("kind", "env");
    }
    binding.optional(
        "env", name -> binding.value(name, Unsupported::isEnvironment, "a list of distinct names"));
  }

  private static boolean isEnvironment(JsonNode names) {
    return names.isArray()
        && names.size() <= MAX_VARIABLES
        && names.valueStream().filter(name -> matches(name, VARIABLE)).distinct().count()
            == names.size();
  }

  private static void matching(Params params, String name, Pattern pattern) {
    params.value(name, value -> matches(value, pattern), "text that matches " + pattern);
  }

  private static boolean matches(JsonNode value, Pattern pattern) {
    return value.isString() && pattern.matcher(value.stringValue()).matches();
  }
}
