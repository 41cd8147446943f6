package dev.docket.client;

import dev.docket.api.Docket;
import dev.docket.api.Query;
import dev.docket.api.Request;
import dev.docket.error.ErrorCode;
import dev.docket.file.UploadFile;
import dev.docket.internal.bus.DaemonThreads;
import dev.docket.internal.remote.Deadline;
import dev.docket.internal.remote.HttpTransport;
import dev.docket.internal.remote.RemoteRequests;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * A Docket in another process. It gives a command an idempotency key if it has none, and repeats a
 * request only where that cannot apply it twice. It is safe to share between threads, contacts
 * nothing before its first request, and needs no closing.
 */
public final class DocketClient implements Docket {
  public static final Duration DEFAULT_DEADLINE = Duration.ofSeconds(30);

  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
  private static final int MAX_IN_FLIGHT = 64;
  private static final int MAX_WAITING = 4_096;

  private final HttpTransport transport;
  private final RemoteRequests requests;
  private final ThreadPoolExecutor senders =
      new ThreadPoolExecutor(
          MAX_IN_FLIGHT,
          MAX_IN_FLIGHT,
          1,
          TimeUnit.MINUTES,
          new LinkedBlockingQueue<>(MAX_WAITING),
          DaemonThreads.named("docket-client"));

  /** The URL includes the base path of an embedded Docket's routes. */
  public DocketClient(URI url, TokenSupplier tokens) {
    this(url, tokens, DEFAULT_DEADLINE);
  }

  /** The deadline bounds all of one request's attempts together. */
  public DocketClient(URI url, TokenSupplier tokens, Duration deadline) {
    this(
        url,
        tokens,
        deadline,
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .build());
  }

  /** Sends through the application's own client, for its TLS or proxy settings. */
  public DocketClient(URI url, TokenSupplier tokens, Duration deadline, HttpClient http) {
    transport = new HttpTransport(url, tokens::tokenFor, deadline, http);
    requests = new RemoteRequests(transport);
    senders.allowCoreThreadTimeOut(true);
  }

  /** Commands that are in flight together may commit in any order. */
  @Override
  public <R> CompletableFuture<R> submit(Request<R> request) {
    Deadline deadline = transport.newDeadline();
    boolean inline = request instanceof Query || request instanceof UploadFile;
    try {
      return CompletableFuture.supplyAsync(
          () -> requests.send(request, UUID.randomUUID().toString(), deadline),
          inline ? Runnable::run : senders);
    } catch (RejectedExecutionException full) {
      return CompletableFuture.failedFuture(
          ErrorCode.OVERLOADED.refusal(MAX_WAITING + " commands are waiting in this client."));
    }
  }

  @Override
  public <R> R call(Request<R> request) {
    return call(request, UUID.randomUUID().toString());
  }

  <R> R call(Request<R> request, String defaultKey) {
    return requests.send(request, defaultKey, transport.newDeadline());
  }

  HttpTransport transport() {
    return transport;
  }
}
