package dev.docket.cli;

import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.json.Json;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Calls a running server. It follows no redirect, so the token goes nowhere else. Safe to share.
 */
public final class Client {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** Verifying or rebuilding a long log is one request. */
  private static final Duration ANSWER_TIMEOUT = Duration.ofHours(1);

  private final String url;
  private final String token;
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(CONNECT_TIMEOUT)
          .build();

  /** An answer of any status. */
  public record Reply(int status, JsonNode body) {
    /** The body of a success. Throws the server's problem otherwise. */
    public JsonNode orElseThrow() {
      if (status / 100 == 2) {
        return body;
      }
      JsonNode error = body.path("error");
      if (!error.has("code") || !error.has("kind")) {
        throw new CommandFailure("The server answered " + status + ", and not as Docket does.");
      }
      throw new RefusedException(Json.MAPPER.treeToValue(error, Problem.class));
    }
  }

  public Client(String url, String token) {
    this.url = url.replaceFirst("/+$", "");
    this.token = token;
  }

  public JsonNode get(String path) {
    return send("GET", path, null).orElseThrow();
  }

  public JsonNode post(String path, Object body) {
    return send("POST", path, body).orElseThrow();
  }

  /** Sends the body as JSON. Headers are names and values in turn. */
  public Reply send(String method, String path, @Nullable Object body, String... headers) {
    return read(open(method, path, body, headers));
  }

  /** The body of a successful GET as it arrives. The caller closes it. */
  public InputStream download(String path) {
    HttpResponse<InputStream> response = open("GET", path, null);
    if (response.statusCode() / 100 != 2) {
      read(response).orElseThrow();
    }
    return response.body();
  }

  private Reply read(HttpResponse<InputStream> response) {
    try (InputStream body = response.body()) {
      return new Reply(response.statusCode(), Json.MAPPER.readTree(body));
    } catch (IOException | JacksonException failure) {
      throw new CommandFailure(
          "%s answered %s, but not with JSON.".formatted(url, response.statusCode()), failure);
    }
  }

  private HttpResponse<InputStream> open(
      String method, String path, @Nullable Object body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .timeout(ANSWER_TIMEOUT)
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", "application/json")
            .method(
                method,
                body == null
                    ? BodyPublishers.noBody()
                    : BodyPublishers.ofByteArray(Json.bytes(body)));
    if (headers.length > 0) {
      request.headers(headers);
    }
    try {
      return http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
    } catch (IOException failure) {
      throw new CommandFailure(
          "No answer from %s (%s).".formatted(url, failure.getClass().getSimpleName()), failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CommandFailure("Interrupted while waiting for " + url + ".", interrupted);
    }
  }
}
