package dev.docket.internal.cli.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.file.UploadFile;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.support.TemporaryFiles;
import dev.docket.maintenance.Job;
import java.io.BufferedReader;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Calls a running server over HTTP. It follows no redirect, so the token goes nowhere else. Safe to
 * share between threads.
 */
public final class ServerClient {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);

  /** Verifying or rebuilding a long log is one request. */
  private static final Duration ANSWER_TIMEOUT = Duration.ofHours(1);

  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
  private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
  private static final String EVENT_DATA = "data: ";

  /** An HTTP client's own threads join the group of the one that builds it. */
  private static final ThreadGroup HTTP_THREADS = new ThreadGroup("docket-http");

  private final String url;
  private final Duration retryFor;
  private final String token;
  private final HttpClient http;

  /** An answer of any status. */
  public record Reply(int status, JsonNode body) {
    public boolean ok() {
      return status / 100 == 2;
    }

    /** Returns the problem in the body, if it has one. A refused plan has one with status 200. */
    public Optional<Problem> problem() {
      JsonNode error = body.path("error");
      return error.has("code") && error.has("kind")
          ? Optional.of(Json.MAPPER.treeToValue(error, Problem.class))
          : Optional.empty();
    }

    /** Returns the body of a success, and throws the server's problem otherwise. */
    public JsonNode orElseThrow() {
      if (ok()) {
        return body;
      }
      throw new RefusedException(problem().orElseThrow(() -> unexpected(null)));
    }

    /** Returns the body of a success as one of Docket's answers. */
    public <T> T as(Class<T> type) {
      try {
        return Optional.ofNullable(Json.MAPPER.treeToValue(orElseThrow(), type))
            .orElseThrow(() -> unexpected(null));
      } catch (JacksonException otherShape) {
        throw unexpected(otherShape);
      }
    }

    private CommandFailure unexpected(@Nullable Throwable cause) {
      return new CommandFailure(
          "The server answered " + status + ", and not as Docket does.", cause);
    }
  }

  public ServerClient(String url, String token) {
    this(
        url,
        token,
        Duration.ZERO,
        CompletableFuture.supplyAsync(
                () -> httpFor(url), build -> new Thread(HTTP_THREADS, build).start())
            .join());
  }

  /**
   * Ends every client. An exit would wait 300 ms for an idle one's selector, which is in native
   * code, and Java 17 has no way to close it.
   */
  public static void stopAll() {
    HTTP_THREADS.interrupt();
  }

  /**
   * The default TLS context reads all the system's certificates, which plain HTTP can do without.
   */
  private static HttpClient httpFor(String url) {
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT);
    if (!url.startsWith("http:")) {
      return builder.build();
    }
    try {
      SSLContext trustingNobody = SSLContext.getInstance("TLS");
      trustingNobody.init(new KeyManager[0], new TrustManager[0], null);
      return builder.sslContext(trustingNobody).build();
    } catch (GeneralSecurityException missing) {
      throw new IllegalStateException(missing);
    }
  }

  private ServerClient(String url, String token, Duration retryFor, HttpClient http) {
    this.http = http;
    this.retryFor = retryFor;
    this.url = url.replaceFirst("/+$", "");
    this.token = token;
  }

  /**
   * Returns a client for long jobs, which retries a request while the server answers that it is
   * busy.
   */
  public ServerClient retryingWhileBusy() {
    return new ServerClient(url, token, Duration.ofMinutes(2), http);
  }

  /** A text as one segment of a path, or as a parameter's value. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Starts a job and waits for it. It goes on if this command is stopped. */
  public Job runJob(String kind, Object body, ProgressListener progress) {
    Job job = post("/admin/jobs/" + kind, body, Job.class);
    while (job.state() == Job.State.RUNNING) {
      progress.reached(job.position(), job.head());
      LockSupport.parkNanos(POLL_INTERVAL.toNanos());
      job = get("/admin/jobs/" + job.jobId(), Job.class);
    }
    if (job.error() != null) {
      throw new RefusedException(job.error());
    }
    return job;
  }

  public JsonNode get(String path) {
    return send("GET", path, null).orElseThrow();
  }

  public <T> T get(String path, Class<T> answer) {
    return send("GET", path, null).as(answer);
  }

  public <T> T post(String path, @Nullable Object body, Class<T> answer) {
    return send("POST", path, body).as(answer);
  }

  public JsonNode post(String path, Object body) {
    return send("POST", path, body).orElseThrow();
  }

  /** Sends bytes as they are, and any other body as JSON. Headers are names and values in turn. */
  public Reply send(String method, String path, @Nullable Object body, String... headers) {
    return read(open(method, path, body, headers));
  }

  /**
   * Streams a file to the server, and returns its handle. A key makes a repeat give the same one.
   */
  public String upload(Path file, String mediaType, @Nullable String key) {
    HttpRequest.BodyPublisher content;
    try {
      content = BodyPublishers.ofFile(file);
    } catch (FileNotFoundException unreadable) {
      throw CommandFailure.unreadable(file, unreadable);
    }
    // A header holds only ASCII.
    String[] headers =
        key == null
            ? new String[0]
            : new String[] {"Idempotency-Key", Sha256.hex(key.getBytes(UTF_8))};
    String path = "/files?name=" + URLEncoder.encode(String.valueOf(file.getFileName()), UTF_8);
    return read(open("POST", path, content, mediaType, headers)).as(UploadFile.Upload.class).file();
  }

  /** The body of a successful GET as it arrives. The caller closes it. */
  public InputStream download(String path) {
    return bodyOf(open("GET", path, null));
  }

  /**
   * Passes a query's pages to the reader, up to this many rows and all from one snapshot. The pages
   * are saved to a file first, so the reader may be slow, and gets nothing unless all of them
   * arrived.
   */
  public void export(JsonNode query, long rows, Consumer<JsonNode> reader) {
    String path = "/query/export" + (rows == Long.MAX_VALUE ? "" : "?rows=" + rows);
    try (InputStream answer = bodyOf(open("POST", path, query));
        FileChannel file = TemporaryFiles.open()) {
      answer.transferTo(Channels.newOutputStream(file));
      var lines = new BufferedReader(Channels.newReader(file.position(0), UTF_8));
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        reader.accept(Json.parse(line));
      }
    } catch (IOException | JacksonException failure) {
      throw new CommandFailure(
          "The rows from %s were not received whole (%s).".formatted(url, failure), failure);
    }
  }

  /**
   * Passes a live query's answers to the reader until the server ends the stream. Throws the
   * server's problem if it gave one.
   */
  public void follow(JsonNode query, Consumer<JsonNode> reader) {
    try (var lines =
        new BufferedReader(
            new InputStreamReader(bodyOf(open("POST", "/query/live", query)), UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.startsWith(EVENT_DATA)) {
          var event = new Reply(200, Json.parse(line.substring(EVENT_DATA.length())));
          Optional<Problem> problem = event.problem();
          if (problem.isPresent()) {
            throw new RefusedException(problem.get());
          }
          reader.accept(event.body());
        }
      }
    } catch (IOException | JacksonException failure) {
      throw new CommandFailure(
          "The connection to %s broke off (%s).".formatted(url, failure), failure);
    }
  }

  /** Makes the JSON-RPC request for one call. */
  public static ObjectNode rpcRequest(String method, ObjectNode params) {
    return Json.object()
        .put("jsonrpc", "2.0")
        .put("id", 1)
        .put("method", method)
        .set("params", params);
  }

  private InputStream bodyOf(HttpResponse<InputStream> response) {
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
    var content =
        body == null
            ? BodyPublishers.noBody()
            : BodyPublishers.ofByteArray(body instanceof byte[] exact ? exact : Json.bytes(body));
    return open(method, path, content, "application/json", headers);
  }

  private HttpResponse<InputStream> open(
      String method,
      String path,
      HttpRequest.BodyPublisher content,
      String mediaType,
      String[] headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .timeout(ANSWER_TIMEOUT)
            .header("Authorization", "Bearer " + token)
            .header("Content-Type", mediaType)
            .method(method, content);
    if (headers.length > 0) {
      request.headers(headers);
    }
    try {
      return exchange(request.build());
    } catch (IOException failure) {
      throw new CommandFailure(
          "No answer from %s (%s).".formatted(url, failure.getClass().getSimpleName()), failure);
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CommandFailure("Interrupted while waiting for " + url + ".", interrupted);
    }
  }

  private HttpResponse<InputStream> exchange(HttpRequest request)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + retryFor.toNanos();
    for (long pauseMs = FIRST_PAUSE.toMillis(); ; pauseMs *= 2) {
      var response = http.send(request, HttpResponse.BodyHandlers.ofInputStream());
      if (response.statusCode() != 503 || System.nanoTime() - deadline >= 0) {
        return response;
      }
      response.body().close();
      pauseMs = Math.min(pauseMs, LONGEST_PAUSE.toMillis());
      Thread.sleep(pauseMs);
    }
  }
}
