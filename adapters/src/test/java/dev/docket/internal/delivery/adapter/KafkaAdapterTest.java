package dev.docket.internal.delivery.adapter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.delivery.Targets;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.effect.ExplainEffect;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.port.Target;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.LoggerFactory;

/** Against a real broker, through TLS and SASL. */
@Timeout(120)
class KafkaAdapterTest {
  private static final String TRACE = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
  private static final int PARTITIONS = 3;
  private static final Actor ACTOR = Actor.of("ann", "t", Roles.OPERATOR);
  private static final String PROGRAM =
      """
      blueprint: p
      publish: {adapter: kafka@1, target: stream}
      modules:
        m:
          entities:
            e:
              facets:
                identity:
                  fields: {total: {type: decimal, scale: 2, default: 0}}
                  actions:
                    create: {roles: ["*"]}
                    add:
                      roles: ["*"]
                      set: {total: self.total + 1.10}
                      emit: {Added: {total: self.total}, Never: {when: self.total < 0}}
      """;

  private static KafkaBroker broker;
  private final SettableClock clock = new SettableClock(Instant.parse("2026-03-02T09:00:00Z"));

  @BeforeAll
  static void startBroker(@TempDir Path folder) throws Exception {
    Stream.of("kafka", "org.apache.kafka", "state.change.logger")
        .forEach(name -> ((Logger) LoggerFactory.getLogger(name)).setLevel(Level.OFF));
    broker = new KafkaBroker(folder);
  }

  @AfterAll
  static void stopBroker() {
    broker.close();
  }

  @ParameterizedTest
  @EnumSource(DatabaseVendor.class)
  void eachInstancesEventsArriveInOrderAfterRefusalsAndARestart(
      DatabaseVendor vendor, @TempDir Path data) throws Exception {
    Location location = TestDatabases.reopenable(vendor, data);
    String topic = createTopic();
    List<String> ids = List.of("a", "b", "ü");
    List<String> planned = new ArrayList<>();
    try (DocketAssembly refused = start(location, broker.target(topic, "a-wrong-password"))) {
      refused.call(ApplyDeployment.of(Actor.of("admin", "ops", Roles.ADMIN), PROGRAM, "k"));
      ids.forEach(id -> send(refused, "create", id));
      for (int round = 0; round < 5; round++) {
        ids.forEach(id -> planned.add(send(refused, "add", id).effects().get(0).effectId()));
      }
      refused.deliverDue();

      assertThat(Json.text(refused.call(new ExplainEffect(ACTOR, planned.get(0)))))
          .contains("KAFKA_REFUSED", "SaslAuthenticationException")
          .doesNotContain("password", "127.0.0.1");
    }
    clock.set(clock.instant().plusSeconds(60));
    try (DocketAssembly node = start(location, broker.target(topic, KafkaBroker.PASSWORD));
        DocketAssembly other =
            vendor.isShared()
                ? start(location, broker.target(topic, KafkaBroker.PASSWORD))
                : null) {
      var beside =
          CompletableFuture.runAsync(
              () -> Optional.ofNullable(other).ifPresent(DocketAssembly::deliverDue));
      node.deliverDue();
      beside.join();
      node.deliverDue();
    }

    List<ConsumerRecord<String, String>> records = readAll(topic);
    assertThat(records)
        .extracting(record -> Json.parse(record.value()).get("id").asString())
        .containsExactlyInAnyOrderElementsOf(planned);
    for (String id : ids) {
      assertThat(records)
          .filteredOn(record -> record.key().equals(id))
          .extracting(record -> Json.parse(record.value()).at("/data/total").asString())
          .containsExactly("1.10", "2.20", "3.30", "4.40", "5.50");
    }
    ConsumerRecord<String, String> first = records.get(0);
    assertThat(first.value())
        .contains("\"specversion\":\"1.0\"", "\"type\":\"m.e.identity.add.Added\"");
    assertThat(first.headers())
        .extracting(header -> header.key() + ": " + new String(header.value(), UTF_8))
        .containsExactly(
            "content-type: application/cloudevents+json; charset=utf-8", "traceparent: " + TRACE);
  }

  @Test
  void aMissingTopicIsRetriedAndAnEventTooLargeIsNot() throws Exception {
    try (var adapter = new KafkaAdapter()) {
      Outcome missing = adapter.deliver(delivery("missing", ""));
      Outcome large = adapter.deliver(delivery(createTopic(), "x".repeat(2 << 20)));

      assertThat(missing)
          .isInstanceOfSatisfying(
              Outcome.Passing.class,
              passing -> assertThat(passing.failure().code()).isEqualTo("UNREACHABLE"));
      assertThat(large)
          .isInstanceOfSatisfying(
              Outcome.Permanent.class,
              permanent -> assertThat(permanent.failure().code()).isEqualTo("RECORD_REFUSED"));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "topic, '', topic is not set",
    "topic, a b, topic must be",
    "bootstrapServers, broker, bootstrap.servers must be host:port",
    "security.protocol, TLS, security.protocol has a value",
    "SSL_TRUSTSTORE_LOCATION, /a.p12, security.protocol must turn on SSL",
    "sasl.jaas.config, hush, security.protocol must turn on SASL"
  })
  void aWrongSettingIsNamed(String setting, String value, String obstacle) {
    Map<String, String> settings =
        new HashMap<>(Map.of("bootstrapservers", broker.plain, "topic", "t"));
    settings.put(Target.fold(setting), value);

    assertThat(new KafkaAdapter().obstacle(new Target("s", settings)).orElseThrow())
        .startsWith("docket.targets.s." + obstacle);
  }

  private static Delivery delivery(String topic, String text) {
    var target = new Target(topic, Map.of("bootstrap.servers", broker.plain, "topic", topic));
    Duration timeout = Duration.ofSeconds(text.isEmpty() ? 1 : 30);
    return new Delivery(
        "e",
        "t",
        "n",
        "m.e.a",
        "i",
        "r",
        "c",
        "ann",
        Instant.EPOCH,
        target,
        Json.object().put("text", text),
        1,
        timeout);
  }

  private DocketAssembly start(Location location, Map<String, String> target) {
    Map<String, String> settings = new HashMap<>();
    target.forEach((key, value) -> settings.put("stream." + key, value));
    return DocketAssembly.start(
        DocketSettings.of(location).withClock(clock).with(new Targets(settings)));
  }

  private static ActionRecord send(Docket docket, String action, String id) {
    var request = ActionRequest.of(ActionCommand.of("m.e.identity." + action, id, Map.of()));
    ActionRecord record =
        docket.call(
            new ExecuteActions(
                ACTOR, request.withLineage(new ActionRequest.Lineage(null, null, TRACE))));
    assertThat(record.error()).isNull();
    return record;
  }

  private static Map<String, Object> clientSettings() {
    return Map.of("bootstrap.servers", broker.plain, "enable.metrics.push", false);
  }

  private static String createTopic() throws Exception {
    String topic = UUID.randomUUID().toString();
    try (Admin admin = Admin.create(clientSettings())) {
      admin.createTopics(List.of(new NewTopic(topic, PARTITIONS, (short) 1))).all().get();
    }
    return topic;
  }

  private static List<ConsumerRecord<String, String>> readAll(String topic) {
    List<ConsumerRecord<String, String>> records = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(clientSettings(), new StringDeserializer(), new StringDeserializer())) {
      var partitions =
          IntStream.range(0, PARTITIONS)
              .mapToObj(number -> new TopicPartition(topic, number))
              .toList();
      consumer.assign(partitions);
      consumer.seekToBeginning(partitions);
      long count = consumer.endOffsets(partitions).values().stream().mapToLong(end -> end).sum();
      while (records.size() < count) {
        consumer.poll(Duration.ofMillis(100)).forEach(records::add);
      }
    }
    return records;
  }
}
