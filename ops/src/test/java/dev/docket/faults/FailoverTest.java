package dev.docket.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.admission.RunEvent;
import dev.docket.admission.WatchRun;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.RecordSummary;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.SearchRecords;
import dev.docket.bench.LocalPostgres;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.effect.DomainEvent;
import dev.docket.error.StartupException;
import dev.docket.fixtures.ClusterClient;
import dev.docket.fixtures.RecordingAdapter;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.delivery.subscription.DomainEventSource;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.port.Delivery;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.subscription.DomainEventTypes;
import dev.docket.subscription.LogRewoundException;
import dev.docket.testing.Shared;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.axonframework.common.stream.BlockingStream;
import org.axonframework.eventhandling.GlobalSequenceTrackingToken;
import org.axonframework.eventhandling.ReplayToken;
import org.axonframework.eventhandling.TrackedEventMessage;
import org.axonframework.eventhandling.TrackingToken;
import org.axonframework.serialization.jackson3.Jackson3Serializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/**
 * One failover to a real replica that lags. Each of its databases has a node that writes and a node
 * that only reads, and both run throughout.
 */
@Timeout(120)
class FailoverTest {
  private static final Actor CLERK = Actor.of("clerk", "t", "clerk", Roles.AUDITOR, Roles.OPERATOR);
  private static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);
  private static final String PROGRAM =
      """
      blueprint: notes
      roles: [clerk]
      modules:
        desk:
          entities:
            note:
              facets:
                identity:
                  fields:
                    title: {type: string, unique: true}
                    stamp: {type: string, default: %s}
                  actions:
                    create:
                      roles: [clerk]
                      emit: {Noted: {title: self.title}}
                      effects:
                        said: {adapter: realtime@1, payload: {title: self.title}}
                    send:
                      roles: [clerk]
                      effects:
                        call: {adapter: webhook@1, target: far}
              projections:
                list: {roles: [clerk], fields: [title, stamp]}
      """;

  private static final Map<Log, Nodes> NODES = new EnumMap<>(Log.class);
  private static final ListAppender<ILoggingEvent> LOGGED = new ListAppender<>();
  private static LocalPostgres primary;
  private static LocalPostgres replica;
  private static Throwable startOnStandby;

  /** How the log stands when the nodes next see it. */
  enum Log {
    SHORTER,
    AS_LONG,
    LONGER
  }

  @BeforeAll
  @Timeout(300)
  static void failOver(@TempDir Path data) throws Exception {
    Shared.require(
        System.getenv("DOCKET_TEST_PG") != null,
        "set DOCKET_TEST_PG where PostgreSQL is installed, to fail over to a replica");
    LOGGED.start();
    ((Logger) LoggerFactory.getLogger(LogTail.class)).addAppender(LOGGED);
    primary = new LocalPostgres();
    replica = primary.replica();
    for (Log log : Log.values()) {
      NODES.put(log, new Nodes(primary.newDatabase(), data));
    }
    for (Nodes nodes : NODES.values()) {
      BoundedWait.await("the replica", () -> headOnReplica(nodes) == position(nodes.writer));
    }
    startOnStandby = catchThrowable(() -> start(onReplica(NODES.get(Log.SHORTER))));
    replica.crash();
    for (Nodes nodes : NODES.values()) {
      nodes.writeWhatWillBeLost();
    }
    primary.crash();
    replica.start();
    replica.promote();
    for (Log log : List.of(Log.AS_LONG, Log.LONGER)) {
      try (DocketAssembly other = start(onReplica(NODES.get(log)))) {
        write(other, "new");
        other.deliverDue();
        assertThat(position(other)).isEqualTo(position(NODES.get(log).writer));
        if (log == Log.LONGER) {
          create(other, "more");
        }
      }
    }
    replica.moveTo(primary.port());
    for (Nodes nodes : NODES.values()) {
      for (DocketAssembly node : nodes.both()) {
        BoundedWait.await("the rewind", () -> node.health().rewind() != null && node.health().ok());
      }
    }
    Nodes shorter = NODES.get(Log.SHORTER);
    BoundedWait.await("the effect", () -> shorter.receiver.deliveries("t").size() == 2);
    try (DocketAssembly other = start(shorter.url)) {
      write(other, "new");
    }
    NODES.values().forEach(nodes -> nodes.writer.deliverDue());
  }

  @AfterAll
  static void stop() {
    ((Logger) LoggerFactory.getLogger(LogTail.class)).detachAppender(LOGGED);
    for (Nodes nodes : NODES.values()) {
      nodes.reader.close();
      nodes.writer.close();
    }
    Stream.of(primary, replica).filter(server -> server != null).forEach(LocalPostgres::close);
  }

  @ParameterizedTest
  @EnumSource
  void queriesAndSearchesShowOnlyWhatTheLogHolds(Log log) {
    Nodes nodes = NODES.get(log);
    for (DocketAssembly node : nodes.both()) {
      assertThat(rows(node))
          .contains("kept by first", "new by new")
          .noneMatch(row -> row.contains("lost"));
      assertThat(records(node)).hasSize(log == Log.LONGER ? 4 : 3).doesNotContain(nodes.lostRecord);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theWriterDecidesByTheProgramAndTheRowsThatTheLogHolds(Log log) {
    Nodes nodes = NODES.get(log);
    Actor clerk = Actor.of("clerk", "other", "clerk", Roles.AUDITOR);

    ActionRecord again = create(nodes.writer, clerk, "lost");

    assertThat(again.error()).isNull();
    assertThat(again.deduped()).isFalse();
    assertThat(rows(nodes.reader.docket(), clerk)).containsExactly("lost by new");
    assertThat(nodes.writer.call(ReplayRecords.all(clerk)).diverged()).isEmpty();
    assertThat(nodes.writer.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void eachNodeSaysSoOnce(Log log) throws Exception {
    Nodes nodes = NODES.get(log);
    assertThat(nodes.meters.get("docket.log.rewinds").functionCounter().count()).isEqualTo(1);
    assertThat(nodes.get("/health", null).body())
        .singleElement()
        .asString()
        .contains("\"ok\":true", "\"rewind\":{\"knownPosition\":" + nodes.lostPosition);
    assertThat(LOGGED.list)
        .hasSize(2 * NODES.size())
        .allMatch(line -> line.getFormattedMessage().startsWith("The log was rewound"));
  }

  @ParameterizedTest
  @EnumSource
  void aStreamIsToldWhetherItStaysOrComesBack(Log log) throws Exception {
    Nodes nodes = NODES.get(log);
    List<String> live = next(nodes.stream);
    // A heartbeat during the outage ends the stream.
    assertThat(live.isEmpty() ? next(nodes.open(nodes.lostId)) : live)
        .contains("event: docket:rewound");
    assertThat(next(nodes.open(nodes.lostId))).contains("event: docket:rewound");
    assertThat(next(nodes.open(nodes.keptId)).get(2)).contains("\"title\":\"new\"");
  }

  @ParameterizedTest
  @EnumSource
  void aWatchEndsAsRewound(Log log) throws Exception {
    assertThat(NODES.get(log).watchEnd.get()).isEqualTo("rewound");
  }

  @ParameterizedTest
  @EnumSource
  void aProcessorStopsOnlyIfItHandledWhatWasLost(Log log) throws Exception {
    Nodes nodes = NODES.get(log);
    assertThatThrownBy(nodes.ahead::peek).isInstanceOf(LogRewoundException.class);
    assertThatThrownBy(() -> nodes.events().openStream(stored(nodes.lostToken)).peek())
        .isInstanceOf(LogRewoundException.class);
    assertThatThrownBy(() -> nodes.writer.engine().events().openStream(nodes.lostLogToken).peek())
        .isInstanceOf(LogRewoundException.class);
    assertThat(title(nodes.behind.nextAvailable())).isEqualTo("new");
    var plain = new GlobalSequenceTrackingToken(nodes.keptToken.position().orElseThrow());
    for (TrackingToken kept : List.of(stored(nodes.keptToken), plain)) {
      assertThat(title(nodes.events().openStream(kept).nextAvailable())).isEqualTo("new");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStoppedProcessorCanGoOnOrStartAgain(Log log) throws Exception {
    Nodes nodes = NODES.get(log);
    DomainEventSource source = nodes.events();
    Instant resumeAt =
        catchThrowableOfType(LogRewoundException.class, source.openStream(nodes.lostToken)::peek)
            .resumeAt()
            .orElseThrow();
    TrackedEventMessage<?> first =
        source.openStream(source.createTokenAt(resumeAt)).nextAvailable();
    assertThat(title(first)).isEqualTo("new");
    assertThat(nodes.lostToken.covers(first.trackingToken())).isFalse();

    var replay =
        (ReplayToken) stored(ReplayToken.createReplayToken(nodes.lostToken, nodes.keptToken));
    assertThat(title(source.openStream(replay.getCurrentToken()).nextAvailable())).isEqualTo("new");
  }

  @Test
  void anEffectWhoseDeliveryWasLostIsSentAgainUnderItsId() {
    List<Delivery> sent = NODES.get(Log.SHORTER).receiver.deliveries("t");
    assertThat(sent).hasSize(2).extracting(Delivery::effectId).containsOnly(sent.get(0).effectId());
  }

  @Test
  void aStandbyIsNotTakenForThePrimary() {
    assertThat(startOnStandby).isInstanceOf(StartupException.class).hasMessageContaining("primary");
  }

  /** The two nodes of one database, and those who follow them. */
  private static final class Nodes {
    final String url;
    final SimpleMeterRegistry meters = new SimpleMeterRegistry();
    final RecordingAdapter receiver = new RecordingAdapter("webhook@1");
    final CompletableFuture<String> watchEnd = new CompletableFuture<>();
    final DocketAssembly writer;
    final Server reader;
    final String token;
    final Iterator<String> stream;
    final String keptId;
    String lostId;
    String lostRecord;
    long lostPosition;
    TrackingToken keptToken;
    TrackingToken lostToken;
    TrackingToken lostLogToken;
    BlockingStream<TrackedEventMessage<?>> behind;
    BlockingStream<TrackedEventMessage<?>> ahead;

    Nodes(String url, Path data) throws Exception {
      this.url = url;
      writer =
          DocketAssembly.start(DocketSettings.of(Location.url(url)).with(meters).with(receiver));
      reader =
          Server.startIsolated(
              Map.of(
                  "docket.db",
                  url,
                  "docket.data",
                  data.toString(),
                  "docket.effects.deliver",
                  "false",
                  "server.port",
                  "0"));
      token = SharedKey.inFolder(data).sign(CLERK, Instant.now().plusSeconds(3_600));
      deploy(writer, "first");
      String id = create(writer, "kept").results().get(0).id();
      writer.deliverDue();
      writer.call(
          new ExecuteActions(
              CLERK, ActionRequest.of(ActionCommand.of("desk.note.identity.send", id, Map.of()))));
      stream = open("0");
      keptId = next(stream).get(0).substring("id: ".length());
    }

    /** It also fills every cache, and has each follower see the events. */
    void writeWhatWillBeLost() throws Exception {
      lostRecord = write(writer, "lost");
      writer.deliverDue();
      writer.startDelivery();
      lostPosition = position(writer);
      lostId = next(stream).get(0).substring("id: ".length());
      for (DocketAssembly node : both()) {
        assertThat(rows(node)).containsExactlyInAnyOrder("kept by first", "lost by lost");
        assertThat(records(node)).contains(lostRecord);
      }
      behind = events().openStream(null);
      keptToken = behind.nextAvailable().trackingToken();
      ahead = events().openStream(keptToken);
      lostToken = ahead.nextAvailable().trackingToken();
      lostLogToken = writer.engine().events().createHeadToken();
      WatchRun.Subscription watch = reader.docket().call(new WatchRun(CLERK, "main", null, null));
      watch.start(
          new WatchRun.Listener() {
            @Override
            public CompletableFuture<?> onEvent(RunEvent event) {
              return CompletableFuture.completedFuture(event);
            }

            @Override
            public void onOverflow(String lastDeliveredCursor) {
              watchEnd.complete("overflow");
            }

            @Override
            public void onRewind() {
              watchEnd.complete("rewound");
            }
          });
      watch.caughtUp().get(1, TimeUnit.MINUTES);
    }

    List<DocketAssembly> both() {
      return List.of(writer, reader.docket());
    }

    DomainEventSource events() {
      return new DomainEventSource(reader.docket().logs().followed(), DomainEventTypes.of());
    }

    Iterator<String> open(String lastId) throws Exception {
      return get("/realtime", lastId).body().iterator();
    }

    HttpResponse<Stream<String>> get(String path, String lastId) throws Exception {
      var request =
          HttpRequest.newBuilder(URI.create(reader.url() + path))
              .header("Authorization", "Bearer " + token);
      if (lastId != null) {
        request.header("Last-Event-ID", lastId);
      }
      return HttpClient.newHttpClient().send(request.build(), HttpResponse.BodyHandlers.ofLines());
    }
  }

  /** A deployment, a note in each of two tenants and a run. Returns the first note's record. */
  private static String write(DocketAssembly node, String word) {
    deploy(node, word);
    new ClusterClient(node, CLERK, "main").start(SampleGraphs.sequence());
    create(node, Actor.of("clerk", word.equals("lost") ? "other" : "third", "clerk"), word);
    return create(node, word).recordId();
  }

  private static void deploy(DocketAssembly node, String stamp) {
    node.call(ApplyDeployment.of(ADMIN, PROGRAM.formatted(stamp), UUID.randomUUID().toString()));
  }

  private static ActionRecord create(DocketAssembly node, String title) {
    return create(node, CLERK, title);
  }

  private static ActionRecord create(DocketAssembly node, Actor actor, String title) {
    return node.call(
        new ExecuteActions(
            actor,
            ActionRequest.of(ActionCommand.of("desk.note.create", null, Map.of("title", title)))
                .withKey(title)));
  }

  private static List<String> rows(DocketAssembly node) {
    return rows(node, CLERK);
  }

  private static List<String> rows(DocketAssembly node, Actor actor) {
    return Json.trees(node.call(new RunQuery(actor, QueryRequest.of("desk.note", "list"))).rows())
        .stream()
        .map(row -> row.path("title").asString() + " by " + row.path("stamp").asString())
        .toList();
  }

  private static List<String> records(DocketAssembly node) {
    return node.call(new SearchRecords(CLERK, RecordFilter.ANY, null, 50)).records().stream()
        .map(RecordSummary::recordId)
        .toList();
  }

  private static long position(DocketAssembly node) {
    return node.engine().store().tail().position();
  }

  private static String onReplica(Nodes nodes) {
    return nodes.url.replace(":" + primary.port() + "/", ":" + replica.port() + "/");
  }

  private static long headOnReplica(Nodes nodes) {
    try (var connection = DriverManager.getConnection(onReplica(nodes));
        var row = connection.createStatement().executeQuery("select position from docket_head")) {
      return row.next() ? row.getLong(1) : 0;
    } catch (SQLException notYetThere) {
      return 0;
    }
  }

  private static DocketAssembly start(String url) {
    return DocketAssembly.start(
        DocketSettings.of(Location.url(url)).with(new RecordingAdapter("webhook@1")));
  }

  /** The lines of the next event that has data, or none if the stream ends. */
  private static List<String> next(Iterator<String> lines) {
    List<String> event = new ArrayList<>();
    while (lines.hasNext()) {
      String line = lines.next();
      if (line.isEmpty()) {
        event.clear();
      } else if (event.add(line) && line.startsWith("data")) {
        return event;
      }
    }
    return List.of();
  }

  /** As a token store would give it back. */
  private static TrackingToken stored(TrackingToken token) {
    var serializer = Jackson3Serializer.builder().build();
    return serializer.deserialize(serializer.serialize(token, byte[].class));
  }

  private static String title(TrackedEventMessage<?> message) {
    return ((DomainEvent) message.getPayload()).payload().text("title");
  }
}
