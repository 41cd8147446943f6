package dev.docket.internal.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.delivery.Targets;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.inbound.InboundMessage;
import dev.docket.inbound.ReceiveMessage;
import dev.docket.inbound.ReceiveMessage.Result;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.delivery.signature.StandardWebhooks;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.internal.support.Faults;
import dev.docket.port.Target;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import tools.jackson.databind.JsonNode;

class MessageReceiverTest {
  private static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
  private static final String PROGRAM =
      """
      blueprint: tally
      roles: [clerk]
      modules:
        m:
          inbound:
            added:
              verify: standardWebhooks@1
              target: sender
              tenant: body.shop
              when: "body.type == 'add'"
              action: tally.add
              id: body.id
              payload: {amount: body.amount, note: "'authorization' in headers ? 'leak' : headers['x-note']"}
            unset: {verify: stripe@1, target: absent, action: tally.add, id: body.id, payload: {amount: 1}}
          entities:
            tally:
              facets:
                identity:
                  fields: {sum: {type: decimal, scale: 2, default: 0}, note: {type: string}}
                  actions:
                    create: {roles: [clerk]}
                    add:
                      roles: ["docket:system"]
                      input: {amount: {type: decimal, scale: 2, required: true}, note: {type: string}}
                      set: {sum: self.sum + input.amount, note: input.note}
              projections:
                list: {roles: [clerk], fields: [sum, note]}
      """;

  @Nested
  class OnH2 extends Contract {
    OnH2() {
      super(DatabaseVendor.H2);
    }
  }

  @Nested
  class OnPostgres extends Contract {
    OnPostgres() {
      super(DatabaseVendor.POSTGRESQL);
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Contract {
    private final DatabaseVendor vendor;
    private final List<DocketAssembly> nodes = new ArrayList<>();
    private String tenant;

    Contract(DatabaseVendor vendor) {
      this.vendor = vendor;
    }

    @BeforeAll
    void open() {
      var settings =
          DocketSettings.of(TestDatabases.create(vendor))
              .with(new Targets(Map.of("sender.secret", SECRET)));
      while (nodes.size() < (vendor.isShared() ? 2 : 1)) {
        nodes.add(DocketAssembly.start(settings));
      }
      deploy(PROGRAM);
    }

    @AfterAll
    void close() {
      nodes.forEach(DocketAssembly::close);
    }

    @BeforeEach
    void enterNewTenant() {
      tenant = UUID.randomUUID().toString();
      create("a");
    }

    @Test
    void aMessageCommitsWithEveryDigitAndItsRecordNamesIt() {
      String id = "e".repeat(256);

      ActionRecord record = send("m.added", id, body("a", "12345678901234567.89")).record();

      assertThat(row()).isEqualTo("12345678901234567.89 é");
      assertThat(nodes.get(0).call(new ExplainRecord(as(Roles.AUDITOR), record.recordId())))
          .extracting(
              RecordExplanation::actor,
              RecordExplanation::source,
              RecordExplanation::causationId,
              RecordExplanation::replay)
          .containsExactly(Roles.SYSTEM, "inbound:m.added", id, "identical");
    }

    @Test
    void repeatsThatRaceOnEveryNodeApplyOnce() throws InterruptedException {
      ExecutorService threads = Executors.newFixedThreadPool(8);
      try {
        for (int round = 0; round < 5; round++) {
          String id = "e" + round;
          List<Callable<Result>> deliveries =
              IntStream.range(0, 8)
                  .<Callable<Result>>mapToObj(
                      n ->
                          () ->
                              nodes
                                  .get(n % nodes.size())
                                  .call(signed("m.added", id, body("a", "1"), "n" + n / 4))
                                  .result())
                  .toList();

          assertThat(threads.invokeAll(deliveries))
              .extracting(Future::get)
              .containsOnlyOnce(Result.COMMITTED)
              .containsOnly(Result.COMMITTED, Result.REPEATED);
        }
      } finally {
        threads.shutdownNow();
      }
      assertThat(row()).startsWith("5.00 ");
    }

    @Test
    void aRepeatIsKnownUnderAProgramThatRenamedTheRouteAndCannotReadIt() {
      send("m.added", "e1", body("a", "1"));
      try {
        deploy(PROGRAM.replace("body.amount", "body.amount * 2"));
        assertThat(send("m.added", "e1", body("a", "1")).result()).isEqualTo(Result.REPEATED);
        deploy(
            PROGRAM
                .replace("body.amount", "body.cents")
                .replace("added:", "counted:\n        renamedFrom: added"));
        assertThat(send("m.counted", "e1", body("a", "1")).result()).isEqualTo(Result.REPEATED);
      } finally {
        deploy(PROGRAM);
      }
      assertThat(row()).isEqualTo("1.00 é");
    }

    @Test
    void aRepeatIsKnownAfterItsModuleHasBeenRenamedTwice() {
      send("m.added", "e1", body("a", "1"));
      try {
        deploy(PROGRAM.replace("  m:\n", "  n:\n    renamedFrom: m\n"));
        deploy(PROGRAM.replace("  m:\n", "  o:\n    renamedFrom: n\n"));
        assertThat(send("o.added", "e1", body("a", "1")).result()).isEqualTo(Result.REPEATED);
      } finally {
        deploy(PROGRAM.replace("  m:\n", "  m:\n    renamedFrom: o\n"));
      }
      assertThat(row()).isEqualTo("1.00 é");
    }

    @Test
    void aRefusedMessageIsDecidedAgainWhenItIsRepeated() {
      assertThat(send("m.added", "e1", body("b", "1")).record().error().code())
          .isEqualTo("NOT_FOUND");
      create("b");

      assertThat(send("m.added", "e1", body("b", "1")).result()).isEqualTo(Result.COMMITTED);
    }

    @Test
    void whatGivesNoCommandLeavesNothingInTheLog() {
      long before = position();
      var forged =
          new InboundMessage(
              signed("m.added", "e1", body("a", "1"), "").message().headers(),
              body("a", "2").getBytes(UTF_8));

      assertThat(send("m.added", "e1", "{\"type\": \"ping\", \"n\": 1e999}").result())
          .isEqualTo(Result.SKIPPED);
      assertThat(send("m.added", "e1", "{\"type\": \"add\", \"shop\": 7}").error().code())
          .isEqualTo("EXPRESSION_FAILED");
      assertThat(refusal(new ReceiveMessage("m.added", forged))).isEqualTo("UNAUTHENTICATED");
      assertThat(refusal(new ReceiveMessage("m.other", forged))).isEqualTo("NOT_FOUND");
      assertThat(refusal(new ReceiveMessage("m.unset", forged))).isEqualTo("ADAPTER_UNAVAILABLE");
      assertThat(refusal(signed("m.added", "e1", " ".repeat(InboundMessage.MAX_BYTES + 1), "")))
          .isEqualTo("TOO_LARGE");
      assertThat(List.of("", "{", "{} {}", body("a", "1e999999999")))
          .allSatisfy(
              body ->
                  assertThat(refusal(signed("m.added", "e1", body, "")))
                      .isEqualTo("REQUEST_INVALID"));
      assertThat(position()).isEqualTo(before);
    }

    private long position() {
      return nodes.get(0).engine().store().read(ReadSnapshot::position);
    }

    private String refusal(ReceiveMessage message) {
      return Faults.problem(
              nodes.get(0).submit(message).handle((answer, failure) -> failure).join())
          .code();
    }

    private ReceiveMessage.Answer send(String route, String id, String body) {
      return nodes.get(nodes.size() - 1).call(signed(route, id, body, "é"));
    }

    private static ReceiveMessage signed(String route, String id, String body, String note) {
      byte[] bytes = body.getBytes(UTF_8);
      var headers =
          new HashMap<>(
              new StandardWebhooks()
                  .sign(id, bytes, new Target("sender", Map.of("secret", SECRET)), Instant.now()));
      headers.putAll(Map.of("X-Note", note, "Authorization", "Basic YTpi"));
      return new ReceiveMessage(route, new InboundMessage(headers, bytes));
    }

    private String body(String id, String amount) {
      return "{'type': 'add', 'shop': '%s', 'id': '%s', 'amount': %s}"
          .formatted(tenant, id, amount)
          .replace('\'', '"');
    }

    private String row() {
      JsonNode row =
          Json.tree(
              nodes
                  .get(0)
                  .call(new RunQuery(as("clerk"), QueryRequest.of("m.tally", "list")))
                  .rows()
                  .get(0));
      return row.get("sum").asString() + " " + row.get("note").asString();
    }

    private void create(String id) {
      nodes
          .get(0)
          .call(
              new ExecuteActions(
                  as("clerk"), ActionRequest.of(ActionCommand.of("m.tally.create", id, Map.of()))));
    }

    private void deploy(String program) {
      nodes
          .get(0)
          .call(ApplyDeployment.of(DeliveryFixture.ADMIN, program, UUID.randomUUID().toString()));
    }

    private Actor as(String role) {
      return Actor.of(role, tenant, role);
    }
  }
}
