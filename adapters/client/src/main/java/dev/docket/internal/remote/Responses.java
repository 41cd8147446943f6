package dev.docket.internal.remote;

import dev.docket.admission.AdmissionError;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Turns a response into the answer or the refusal that the server's own caller got. */
final class Responses {
  /** An answer's absent list or map stays null, as the server's was. */
  static final JsonMapper MAPPER =
      Json.MAPPER
          .rebuild()
          .withConfigOverride(List.class, list -> list.setNullHandling(null))
          .withConfigOverride(Map.class, map -> map.setNullHandling(null))
          .build();

  private Responses() {}

  static <T> T answer(HttpResponse<InputStream> response, Deadline deadline, Class<T> type)
      throws IOException {
    byte[] body = bytes(response, deadline);
    try {
      // A refused action's record comes with its error's status.
      if (response.statusCode() / 100 == 2 || MAPPER.readTree(body).has("recordId")) {
        return MAPPER.readValue(body, type);
      }
    } catch (JacksonException otherShape) {
      throw foreign(response, otherShape);
    }
    throw refusal(response, body);
  }

  /** The body of a success, which the caller closes. */
  static InputStream stream(HttpResponse<InputStream> response, Deadline deadline)
      throws IOException {
    if (response.statusCode() != 200) {
      throw refusal(response, bytes(response, deadline));
    }
    return response.body();
  }

  static <T> T rpcResult(HttpResponse<InputStream> response, Deadline deadline, Class<T> type)
      throws IOException {
    JsonNode message = answer(response, deadline, JsonNode.class);
    if (message.has("error")) {
      throw new RefusedException(rpcProblem(message.path("error")));
    }
    try {
      return MAPPER.treeToValue(message.required("result"), type);
    } catch (JacksonException otherShape) {
      throw foreign(response, otherShape);
    }
  }

  /** The protocol's own errors have only a code, a message and details. The code gives the rest. */
  private static Problem rpcProblem(JsonNode error) {
    String sent = error.at("/data/code").asString(AdmissionError.SCHEMA_VIOLATION.name());
    String code = sent.equals("SERVER_BUSY") ? ErrorCode.OVERLOADED.name() : sent;
    Problem like =
        Stream.concat(
                Stream.of(AdmissionError.values()).map(known -> known.refusal().problem()),
                Stream.of(ErrorCode.values()).map(known -> known.problem("")))
            .filter(known -> known.code().equals(code))
            .findFirst()
            .orElse(ErrorCode.PAYLOAD_INVALID.problem(""));
    JsonNode details = error.at("/data/details");
    return new Problem(
        code,
        like.kind(),
        like.status(),
        error.path("message").asString(""),
        like.retryable(),
        like.recoverable(),
        null,
        details.isObject() ? Values.of(details) : Values.EMPTY,
        Map.of(),
        List.of());
  }

  private static RefusedException refusal(HttpResponse<?> response, byte[] body) {
    try {
      JsonNode error = MAPPER.readTree(body).path("error");
      return error.has("code") && error.has("kind")
          ? new RefusedException(MAPPER.treeToValue(error, Problem.class))
          : foreign(response, null);
    } catch (JacksonException otherShape) {
      return foreign(response, otherShape);
    }
  }

  /** A gateway's 429 says that it passed nothing on. Its 502, 503 and 504 do not. */
  private static RefusedException foreign(HttpResponse<?> response, @Nullable Throwable cause) {
    ErrorCode code =
        switch (response.statusCode()) {
          case 401 -> ErrorCode.UNAUTHENTICATED;
          case 403 -> ErrorCode.ACCESS_DENIED;
          case 413 -> ErrorCode.TOO_LARGE;
          case 429 -> ErrorCode.OVERLOADED;
          case 502, 503, 504 -> ErrorCode.STORE_UNAVAILABLE;
          default -> ErrorCode.INTERNAL_ERROR;
        };
    String message =
        "%s answered %s, and not as Docket does."
            .formatted(response.uri().getAuthority(), response.statusCode());
    return new RefusedException(code.problem(message), cause);
  }

  private static byte[] bytes(HttpResponse<InputStream> response, Deadline deadline)
      throws IOException {
    try (var body = new TimedBody(response.body(), deadline::leftNanos)) {
      return body.readAllBytes();
    }
  }
}
