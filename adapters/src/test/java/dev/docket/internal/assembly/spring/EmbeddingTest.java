package dev.docket.internal.assembly.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.error.RefusedException;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.internal.action.record.ActionJournal;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.internal.token.SharedKey;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import io.micrometer.core.instrument.Gauge;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import javax.sql.DataSource;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.axonframework.queryhandling.QueryGateway;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import reactor.core.publisher.Flux;

class EmbeddingTest {
  private static final QueryRequest CUSTOMERS = QueryRequest.of("crm.customer", "list");
  private static final ActionRequest CREATE =
      ActionRequest.of(ActionCommand.of("crm.customer.create", "c", Map.of("name", "Ann")))
          .withKey("k");

  private static final Duration WAIT = Duration.ofSeconds(30);

  @TempDir static Path data;
  private static ConfigurableApplicationContext application;
  private static CommandGateway commands;
  private static QueryGateway queries;

  private final Actor teller = Actor.of("tess", UUID.randomUUID().toString(), "teller");

  @BeforeAll
  static void start() throws Exception {
    Path program =
        Files.writeString(data.resolve("ledger.yaml"), SamplePrograms.text("ledger.yaml"));
    application =
        SpringApplication.run(
            HostApplication.class,
            "--docket.data=" + data,
            "--docket.blueprint=" + program,
            "--docket.http.enabled=true",
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--spring.main.banner-mode=off",
            "--logging.level.root=warn",
            "--spring.jackson.property-naming-strategy=SNAKE_CASE",
            "--axon.eventhandling.processors.follower.mode=tracking",
            "--axon.eventhandling.processors.follower.source=docketEvents");
    commands = application.getBean(CommandGateway.class);
    queries = application.getBean(QueryGateway.class);
  }

  @AfterAll
  static void stop() {
    application.close();
  }

  @Test
  void theGatewaysGiveTheSameRecordsAsHttp() throws Exception {
    ActionRecord first = commands.sendAndWait(new ExecuteActions(teller, CREATE));
    ActionRecord again = commands.sendAndWait(new ExecuteActions(teller, CREATE));
    QueryRecord rows = queries.query(new RunQuery(teller, CUSTOMERS), QueryRecord.class).join();

    assertThat(first.status()).isEqualTo(Status.COMMITTED);
    assertThat(again.recordId()).isEqualTo(first.recordId());
    assertThat(rows.total()).isOne();
    assertThat(http("POST", "/docket/query", CUSTOMERS).body()).isEqualTo(Json.text(rows));
    assertThat(http("POST", "/docket/actions/execute", CREATE).body()).isEqualTo(Json.text(again));
  }

  @Test
  void aSubscriptionQueryGetsTheAnswerAndItsChangesUntilItIsClosed() throws Exception {
    var query = new RunQuery(teller, CUSTOMERS);
    try (var live = queries.subscriptionQuery(query, QueryRecord.class, QueryRecord.class)) {
      assertThat(live.initialResult().block(WAIT).total()).isZero();
      commands.sendAndWait(new ExecuteActions(teller, CREATE));
      assertThat(live.updates().blockFirst(WAIT))
          .isEqualTo(queries.query(query, QueryRecord.class).join());
    }

    Gauge usage = usage("live-queries");
    Flux.interval(Duration.ofMillis(20)).filter(tick -> usage.value() == 0).blockFirst(WAIT);
  }

  @Test
  void aSubscriberToUpdatesAloneGetsTheAnswerOrTheRefusal() {
    commands.sendAndWait(new ExecuteActions(teller, CREATE));
    var allowed = new RunQuery(teller, CUSTOMERS);
    var denied = new RunQuery(Actor.of("sam", teller.tenant()), CUSTOMERS);
    // Axon throws if a subscription is closed after it has failed.
    var refused = queries.subscriptionQuery(denied, QueryRecord.class, QueryRecord.class);
    try (var live = queries.subscriptionQuery(allowed, QueryRecord.class, QueryRecord.class)) {
      assertThat(live.updates().blockFirst(WAIT).total()).isOne();
      assertRefused(refused.updates().next().timeout(WAIT).toFuture(), "ACCESS_DENIED");
    }
  }

  @Test
  void aRefusalArrivesWithItsProblem() {
    Actor stranger = Actor.of("sam", teller.tenant());
    ActionRecord denied = commands.sendAndWait(new ExecuteActions(stranger, CREATE));

    assertThat(denied.error().code()).isEqualTo("ACCESS_DENIED");
    assertRefused(
        queries.query(new RunQuery(stranger, CUSTOMERS), QueryRecord.class), "ACCESS_DENIED");
  }

  @Test
  void aMessageWithoutAnActorOrFromTheSystemIsRefused() {
    assertRefused(commands.send(new ExecuteActions(null, CREATE)), "UNAUTHENTICATED");
    assertRefused(commands.send(new ExecuteActions(Actor.system("t"), CREATE)), "UNAUTHENTICATED");
    assertRefused(
        queries.query(new RunQuery(null, CUSTOMERS), QueryRecord.class), "UNAUTHENTICATED");
  }

  @Test
  void theApplicationsAggregatesEventsAndClockStayItsOwn() {
    ActionRecord record = commands.sendAndWait(new ExecuteActions(teller, CREATE));
    commands.sendAndWait(new HostApplication.OpenTicket("t-1"));

    try (var events = application.getBean(EventStore.class).openStream(null)) {
      assertThat(events.peek().orElseThrow().getPayload())
          .isEqualTo(new HostApplication.TicketOpened("t-1"));
    }
    assertThat(record.at()).isAfter(Instant.EPOCH);
    assertThat(application.getBeansOfType(EventStore.class)).hasSize(1);
    assertThat(application.getBeansOfType(DataSource.class)).isEmpty();
  }

  @Test
  void theApplicationsRoutesAndErrorsStayItsOwn() throws Exception {
    assertThat(http("GET", "/health", "").body()).isEqualTo("the application's");
    assertThat(http("GET", "/manifest", "").statusCode()).isEqualTo(418);
    assertThat(http("GET", "/docket/health", "").body()).contains("\"ok\":true");
    assertThat(http("GET", "/docket/nowhere", "").body()).contains("NOT_FOUND", "errorId");
  }

  @Test
  void aStreamWhoseClientDiesIsNoErrorOfTheApplications() throws Exception {
    int port = application.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    String token = SharedKey.inFolder(data).sign(teller, Instant.now().plusSeconds(600));
    String body = Json.text(CUSTOMERS);
    String request =
        "POST /docket/query/live HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s"
            .formatted(token, body.length(), body);
    for (int client = 0; client < 32; client++) {
      try (var socket = new Socket("127.0.0.1", port)) {
        socket.setSoLinger(true, 0);
        socket.getOutputStream().write(request.getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8)).endsWith("200");
      }
    }

    await()
        .atMost(WAIT)
        .until(
            () -> {
              var create =
                  ActionCommand.of(
                      "crm.customer.create", UUID.randomUUID().toString(), Map.of("name", "Ann"));
              commands.sendAndWait(new ExecuteActions(teller, ActionRequest.of(create)));
              return usage("streams").value() == 0;
            });

    assertThat(http("GET", "/docket/health", "").statusCode()).isEqualTo(200);
    assertThat(HostApplication.ERROR_PAGES).isEmpty();
  }

  private static Gauge usage(String resource) {
    return DocketAssembly.of(application.getBean(DocketRuntime.class))
        .meters()
        .registry()
        .get("docket.capacity.usage")
        .tag("resource", resource)
        .gauge();
  }

  @Test
  void aProcessorOfTheApplicationFollowsDocketsLog() {
    commands.sendAndWait(new ExecuteActions(teller, CREATE));
    var follower = application.getBean(HostApplication.Follower.class);
    await()
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(
            () -> assertThat(follower.seen).hasAtLeastOneElementOfType(ActionJournal.class));
  }

  private static void assertRefused(CompletableFuture<?> answer, String code) {
    assertThatThrownBy(answer::join)
        .cause()
        .isInstanceOfSatisfying(
            RefusedException.class,
            refused -> assertThat(refused.problem().code()).isEqualTo(code));
  }

  private HttpResponse<String> http(String method, String path, Object body) throws Exception {
    String port = application.getEnvironment().getProperty("local.server.port");
    String token = SharedKey.inFolder(data).sign(teller, Instant.now().plusSeconds(600));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .header("Authorization", "Bearer " + token)
            .method(method, HttpRequest.BodyPublishers.ofString(Json.text(body)))
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
  }
}
