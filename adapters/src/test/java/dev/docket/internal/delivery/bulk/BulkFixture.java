package dev.docket.internal.delivery.bulk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.BulkResult;
import dev.docket.bulk.GetBulkJob;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.bulk.ListBulkResults;
import dev.docket.bulk.StartBulkJob;
import dev.docket.decision.PolicyQuestion;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.TestRuntimes;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.port.PolicyAdapter;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import java.io.ByteArrayOutputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A program with schedules, and a node whose clock and policy a test controls. */
final class BulkFixture implements PolicyAdapter, AutoCloseable {

  /** A Tuesday. */
  static final Instant START = Instant.parse("2030-01-01T12:00:00Z");

  static final Actor ADMIN = Actor.of("admin", "operations", Roles.ADMIN);

  static final String PROGRAM =
      """
      blueprint: bills
      roles: [clerk, agent]
      timeZone: Europe/Berlin
      modules:
        m:
          policies:
            vetted: {use: vetting@1}
          schedules: {}
          entities:
            bill:
              facets:
                identity:
                  fields:
                    owner: {type: string, default: ann}
                    email: {type: string, personal: true}
                    open: {type: boolean, default: true}
                    size: {type: integer, default: 1}
                    dueOn: {type: date}
                    next: {type: ref, to: bill}
                    turns: {type: integer, default: 0}
                    seen: {type: string, default: ""}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
                    erase: {roles: [clerk, "docket:system"]}
                    chase:
                      roles: [clerk, agent, "docket:system"]
                      allow: "!('agent' in actor.roles) || self.size == 1"
                      input: {note: {type: string, default: ""}}
                      rules: {small: {check: self.size < 100}}
                      set: {turns: self.turns + 1, seen: self.seen + input.note}
                    close:
                      roles: [clerk, "docket:system"]
                      set: {open: false, turns: self.turns + 1}
                      then: [{when: has(self.next), action: update, id: self.next, payload: {open: false}}]
                    copy:
                      roles: [clerk]
                      then: [{action: create, id: self.id + 'z'}]
                    vet: {roles: [clerk], policies: [vetted], set: {turns: self.turns + 1}}
              projections:
                list: {roles: [clerk], fields: [owner, email, open, size, turns, seen], sort: [-size]}
                own: {roles: [agent], where: self.owner == actor.id, fields: [open]}
                totals: {roles: [clerk], group: {aggregates: [{fn: count}]}}
      """;

  final SettableClock clock = new SettableClock(START);
  final DocketAssembly docket;
  String tenant = "t";
  volatile Predicate<PolicyQuestion> policy = question -> true;

  BulkFixture(Location location) {
    docket = TestRuntimes.start(DocketSettings.of(location), clock, List.of(this));
  }

  static String withSchedules(String schedules) {
    return PROGRAM.replace("schedules: {}", "schedules: {" + schedules + "}");
  }

  BulkFixture deploy(String program) {
    docket.call(ApplyDeployment.of(ADMIN, program, UUID.randomUUID().toString()));
    return this;
  }

  Actor as(String role) {
    return Actor.of(role, tenant, role);
  }

  void commit(String action, String id, Map<String, ?> payload) {
    commit(List.of(ActionCommand.of("m.bill.identity." + action, id, payload)));
  }

  /** Creates bills whose ids sort as their numbers do. */
  void createMany(int count) {
    commit(
        IntStream.range(0, count)
            .mapToObj(n -> ActionCommand.of("m.bill.create", "b%04d".formatted(n), Map.of()))
            .toList());
  }

  private void commit(List<ActionCommand> commands) {
    assertThat(docket.call(new ExecuteActions(as("clerk"), ActionRequest.of(commands))).error())
        .isNull();
  }

  /** One field of every bill, by id. */
  Map<String, String> values(String field) {
    return Json.trees(
            docket
                .call(new RunQuery(as("clerk"), QueryRequest.of("m.bill", "list").limit(1_000)))
                .rows())
        .stream()
        .collect(
            Collectors.toMap(
                row -> row.path("id").asString(), row -> row.path(field).asString("")));
  }

  static BulkRequest request(String action) {
    return BulkRequest.of("m.bill.identity." + action, "list", Map.of());
  }

  BulkJob start(BulkRequest request) {
    return docket.call(new StartBulkJob(as("clerk"), request));
  }

  BulkJob run(BulkRequest request) {
    BulkJob job = start(request);
    docket.deliverDue();
    return reread(job);
  }

  BulkJob reread(BulkJob job) {
    return docket.call(new GetBulkJob(as(Roles.OPERATOR), job.jobId()));
  }

  List<BulkJob> jobs() {
    return docket.call(new ListBulkJobs(as(Roles.OPERATOR), null, null, 100)).jobs();
  }

  List<BulkResult> results(BulkJob job, boolean refusedOnly) {
    List<BulkResult> all = new ArrayList<>();
    Long after = null;
    do {
      var page =
          docket.call(new ListBulkResults(as(Roles.OPERATOR), job.jobId(), refusedOnly, after, 2));
      all.addAll(page.results());
      after = page.next();
    } while (after != null);
    return all;
  }

  void runAt(String time) {
    clock.set(Instant.parse(time));
    docket.deliverDue();
  }

  String export() {
    var out = new ByteArrayOutputStream();
    docket.export(ADMIN, out);
    return out.toString(UTF_8);
  }

  @Override
  public String binding() {
    return "vetting@1";
  }

  @Override
  public boolean permits(PolicyQuestion question) {
    return policy.test(question);
  }

  @Override
  public void close() {
    docket.close();
  }
}
