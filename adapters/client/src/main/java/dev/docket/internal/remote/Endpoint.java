package dev.docket.internal.remote;

import static dev.docket.action.ActionRequest.Lineage.TRACEPARENT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.api.Query;
import dev.docket.api.Request;
import dev.docket.error.ErrorCode;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import java.net.URLEncoder;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Where one type of request goes. The request's members fill the path's variables, and the form
 * says where the others go.
 *
 * @param rpcMethod of the form {@link Form#RPC}
 * @param keyed whether it takes an {@code idempotencyKey}
 */
record Endpoint(Form form, String path, @Nullable String rpcMethod, boolean keyed) {
  static final String KEY_HEADER = "Idempotency-Key";

  private static final String KEY = "idempotencyKey";
  private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");
  private static final Pattern HEADER_VALUE = Pattern.compile("[!-~]([ -~]*[!-~])?");

  enum Form {
    /** They are the URL's parameters. */
    GET,
    /** They are the body. A key goes in the header, since such a route reads none from a body. */
    POST,
    /** The member {@code request} is the body, and the others are the URL's parameters. */
    POST_REQUEST,
    /** They are the params of a JSON-RPC call. */
    RPC
  }

  Endpoint withKey() {
    return new Endpoint(form, path, rpcMethod, true);
  }

  HttpCall call(Request<?> request, String defaultKey) {
    ObjectNode members = (ObjectNode) Json.tree(request);
    members.remove("actor");
    String target = fillPath(members);
    ObjectNode body = members;
    if (form == Form.POST_REQUEST) {
      body = members.withObjectProperty("request");
      members.remove("request");
    }
    boolean dryRun = body.path("dryRun").asBoolean(false);
    // A dry run takes no key, and a request that resumes must name the key that it had.
    if (keyed && !body.hasNonNull(KEY) && !dryRun && !body.path("resume").asBoolean(false)) {
      body.put(KEY, defaultKey);
    }
    String key = keyed ? body.path(KEY).stringValue(null) : null;
    Map<String, String> headers = new HashMap<>(Map.of("Content-Type", "application/json"));
    if (members.remove(TRACEPARENT) instanceof StringNode trace) {
      headers.put(TRACEPARENT, trace.stringValue());
    }
    switch (form) {
      case GET, POST_REQUEST -> target += parameters(members);
      case POST -> {
        if (key != null) {
          headers.put(KEY_HEADER, headerValue("The idempotency key", key));
        }
      }
      case RPC -> {
        headers.put("Prefer", "error-envelope");
        body =
            Json.object()
                .put("jsonrpc", "2.0")
                .put("id", 1)
                .put("method", rpcMethod)
                .set("params", members);
      }
    }
    Actor actor = request.actor();
    boolean idempotent = request instanceof Query || dryRun || key != null;
    return new HttpCall(
        actor,
        form == Form.GET ? "GET" : "POST",
        target,
        headers,
        form == Form.GET ? BodyPublishers.noBody() : BodyPublishers.ofByteArray(Json.bytes(body)),
        idempotent,
        () -> true,
        key);
  }

  private String fillPath(ObjectNode members) {
    return VARIABLE
        .matcher(path)
        .replaceAll(
            variable -> {
              JsonNode value = members.remove(variable.group(1));
              if (value == null || value.asString("").isEmpty()) {
                throw ErrorCode.REQUEST_INVALID.refusal(variable.group(1) + " is required.");
              }
              return Matcher.quoteReplacement(encode(value.asString()));
            });
  }

  /** A filter's members are parameters of their own, and a moment is its position or its time. */
  private static String parameters(ObjectNode members) {
    if (members.remove("filter") instanceof ObjectNode filter) {
      members.setAll(filter);
    }
    var query = new StringJoiner("&", "?", "").setEmptyValue("");
    members.forEachEntry(
        (name, value) -> {
          JsonNode scalar = value.isObject() ? value.iterator().next() : value;
          query.add(name + "=" + encode(scalar.asString()));
        });
    return query.toString();
  }

  /**
   * The encoder would send half a surrogate pair as a question mark, which names something else.
   */
  static String encode(String text) {
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw ErrorCode.REQUEST_INVALID.refusal("A text holds half a surrogate pair.");
    }
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** The JDK would send any other character as a question mark. */
  static String headerValue(String what, String text) {
    if (!HEADER_VALUE.matcher(text).matches()) {
      throw ErrorCode.REQUEST_INVALID.refusal(
          what + " goes in a header, so it must be printable ASCII with no space at either end.");
    }
    return text;
  }
}
