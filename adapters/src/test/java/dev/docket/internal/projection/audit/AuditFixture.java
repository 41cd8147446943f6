package dev.docket.internal.projection.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.RecordSummary;
import dev.docket.audit.SearchRecords;
import dev.docket.decision.PolicyQuestion;
import dev.docket.error.ErrorCode;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.store.LogTampering;
import dev.docket.jdbc.Location;
import dev.docket.port.PolicyAdapter;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.testing.TestGraphs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A Docket with the jars program, and the actions that the audit tests take in it. */
final class AuditFixture implements AutoCloseable {
  static final String PROGRAM = program();
  static final GraphSpec GRAPH =
      TestGraphs.graph(
          "null", TestGraphs.seq("all", TestGraphs.step("work"), TestGraphs.succeed("done")));

  final SettableClock clock = new SettableClock(Instant.parse("2026-03-02T09:00:00Z"));
  final AtomicInteger policyCalls = new AtomicInteger();
  final DocketAssembly docket;
  String tenant = "first";

  String program;

  AuditFixture(Location location) {
    this(location, PROGRAM);
  }

  AuditFixture(Location location, String program) {
    PolicyAdapter inspector =
        new PolicyAdapter() {
          @Override
          public String binding() {
            return "inspector@1";
          }

          @Override
          public boolean permits(PolicyQuestion question) {
            policyCalls.incrementAndGet();
            if (question.id().equals("cracked")) {
              throw ErrorCode.ADAPTER_UNAVAILABLE.refusal("The inspector is out.");
            }
            return true;
          }
        };
    docket =
        DocketAssembly.start(
            DocketSettings.of(location)
                .withClock(clock)
                .with(inspector)
                .with(TestGraphs.workersOf(GRAPH)));
    deploy(program);
  }

  void deploy(String program) {
    this.program = program;
    docket.deployFile(ProgramSource.ofText("jars.yaml", program));
  }

  void enterNewTenant() {
    tenant = UUID.randomUUID().toString();
  }

  Actor auditor() {
    return Actor.of("auditor", tenant, Roles.AUDITOR);
  }

  Actor cook(String id) {
    return Actor.of(id, tenant, "cook");
  }

  ActionRecord send(ActionCommand... commands) {
    return send("ann", ActionRequest.of(commands));
  }

  ActionRecord send(String cook, ActionRequest request) {
    return docket.call(new ExecuteActions(cook(cook), request));
  }

  /** One record: the shelf {@code s}, with jars that are empty. */
  ActionRecord stock(String... jars) {
    return send(
        Stream.concat(
                Stream.of(ActionCommand.of("pantry.shelf.create", "s", Map.of())),
                Stream.of(jars).map(AuditFixture::jar))
            .toArray(ActionCommand[]::new));
  }

  /** Two attempts at one record, with another record between them that lets the second commit. */
  ActionRecord resumed() {
    ActionRequest request =
        ActionRequest.of(fill("a", 1), pour("a", "b", 5))
            .withAtomicity(ActionRequest.Atomicity.COMMAND)
            .withKey("k");
    assertThat(send("ann", request).status()).isEqualTo(Status.PARTIAL);
    assertThat(search(RecordFilter.ANY.withStatus(Status.PARTIAL))).hasSize(1);
    send(fill("a", 10));
    return send("ann", request.resuming());
  }

  List<String> search(RecordFilter filter) {
    return docket.call(new SearchRecords(auditor(), filter, null, 50)).records().stream()
        .map(RecordSummary::recordId)
        .toList();
  }

  /** Rewrites text in the tenant's stored events of one type, as a dishonest operator might. */
  void alter(String type, String text, String replacement) {
    int altered =
        LogTampering.rewrite(
            docket.engine().store(),
            entry -> {
              String payload = new String(entry.payload(), UTF_8);
              return List.of(tenant, "").contains(entry.tenant())
                      && entry.type().equals(type)
                      && payload.contains(text)
                  ? LogTampering.withPayload(entry, payload.replace(text, replacement))
                  : entry;
            });
    assertThat(altered).isPositive();
  }

  static ActionCommand jar(String id) {
    return ActionCommand.of(
        "pantry.jar.create", id, Map.of("label", String.valueOf(id), "shelf", "s"));
  }

  static ActionCommand fill(String id, int grams) {
    return ActionCommand.of("pantry.jar.content.fill", id, Map.of("grams", grams));
  }

  static ActionCommand pour(String from, String into, int grams) {
    return ActionCommand.of("pantry.jar.content.pour", from, Map.of("into", into, "grams", grams));
  }

  /** The program with the jar's entity and its label renamed. */
  static String renamed() {
    return PROGRAM
        .replace("pantry.jar", "pantry.pot")
        .replace("      jar:\n", "      pot:\n        renamedFrom: jar\n")
        .replace("label: {type: string,", "tag: {renamedFrom: label, type: string,");
  }

  @Override
  public void close() {
    docket.close();
  }

  private static String program() {
    try (var yaml = AuditFixture.class.getResourceAsStream("jars.yaml")) {
      return new String(yaml.readAllBytes(), UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
