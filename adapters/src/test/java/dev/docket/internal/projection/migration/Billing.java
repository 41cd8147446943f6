package dev.docket.internal.projection.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.DeploymentResult;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.assembly.Engine;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.history.HistoryReadModel;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.query.AsOf;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.Sort;
import dev.docket.runtime.DocketSettings;
import dev.docket.value.AnyValue;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/** A Docket for invoices with a computed tax, whose program the tests change. */
final class Billing implements AutoCloseable {
  static final String PROGRAM = text("billing.yaml");
  static final String INVOICE = "b.invoice";
  static final String CLIENT = "b.client";
  static final Actor ADMIN = Actor.of("root", "ops", Roles.ADMIN);
  static final Actor AUDITOR = Actor.of("mia", "t", "clerk", Roles.AUDITOR);

  final DocketAssembly docket;
  private final SettableClock clock = new SettableClock(Instant.parse("2030-01-01T00:00:00Z"));

  Billing(Location location) {
    this(DocketSettings.of(location));
  }

  Billing(DocketSettings settings) {
    docket = DocketAssembly.start(settings.withClock(clock));
  }

  /** The program, with each of some texts replaced by the one after it. */
  static String edited(String... pairs) {
    return edit(PROGRAM, pairs);
  }

  static String edit(String original, String... pairs) {
    String program = original;
    for (int i = 0; i < pairs.length; i += 2) {
      assertThat(program).contains(pairs[i]);
      program = program.replace(pairs[i], pairs[i + 1]);
    }
    return program;
  }

  static ActionCommand invoice(String verb, String id, String net) {
    return ActionCommand.of(INVOICE + "." + verb, id, Map.of("net", net, "client", "c"));
  }

  static ActionCommand command(String action, String id) {
    return ActionCommand.of(action, id, Map.of());
  }

  DeploymentResult deploy(String program) {
    return docket.call(ApplyDeployment.of(ADMIN, program, UUID.randomUUID().toString()));
  }

  DeploymentResult dryRun(String program) {
    return docket.call(new ApplyDeployment(ADMIN, AnyValue.of(program), true, null, null));
  }

  static List<DataConflict> conflicts(Runnable deployment) {
    Problem problem = catchThrowableOfType(RefusedException.class, deployment::run).problem();
    assertThat(problem.code()).isEqualTo("BLUEPRINT_INVALID");
    assertThat(problem.message()).contains("stored data");
    return List.of(
        Json.MAPPER.treeToValue(
            Json.tree(problem.details()).get("diagnostics"), DataConflict[].class));
  }

  /** Runs once, when the next deployment has passed its checks and is about to commit. */
  void race(Runnable writes) {
    before(is(DeploymentStep.Kind.COMMIT), writes);
  }

  static Predicate<Object> is(DeploymentStep.Kind kind) {
    return command -> command instanceof DeploymentStep step && step.kind() == kind;
  }

  /** Runs once, before the first command that meets a condition reaches the writer. */
  void before(Predicate<Object> condition, Runnable action) {
    before(docket.engine(), condition, action);
  }

  static void before(Engine engine, Predicate<Object> condition, Runnable action) {
    var pending = new AtomicBoolean(true);
    engine
        .sequencer()
        .registerDispatchInterceptor(
            messages ->
                (index, message) -> {
                  if (condition.test(message.getPayload()) && pending.getAndSet(false)) {
                    action.run();
                  }
                  return message;
                });
  }

  ActionRecord commit(ActionCommand... commands) {
    return commitIn("t", commands);
  }

  ActionRecord commitIn(String tenant, ActionCommand... commands) {
    ActionRecord record =
        docket.call(
            new ExecuteActions(Actor.of("mia", tenant, "clerk"), ActionRequest.of(commands)));
    assertThat(record.error()).isNull();
    return record;
  }

  void pass(Duration time) {
    clock.set(clock.instant().plus(time));
    docket.deliverDue();
  }

  long position() {
    return docket.engine().store().read(ReadSnapshot::position);
  }

  List<String> column(String entity, String field) {
    return column(AUDITOR, QueryRequest.of(entity, "list").sortedBy(Sort.asc("id")), field);
  }

  List<String> columnAt(long position, String entity, String field) {
    QueryRequest list = QueryRequest.of(entity, "list").sortedBy(Sort.asc("id"));
    return column(AUDITOR, list.at(new AsOf.Position(position)), field);
  }

  List<String> column(Actor actor, QueryRequest request, String field) {
    return Json.trees(docket.call(new RunQuery(actor, request)).rows()).stream()
        .map(row -> row.get(field).isNull() ? "" : row.get(field).asString())
        .toList();
  }

  /** The expectations hold now and after a rebuild, and the log verifies and replays. */
  void assertLasting(Runnable expectations) {
    expectations.run();
    assertThat(docket.call(VerifyLog.by(ADMIN)).findings()).isEmpty();
    ReplayReport replay = docket.call(ReplayRecords.all(AUDITOR));
    assertThat(replay.diverged()).isEmpty();
    assertThat(replay.admissions().diverged()).isEmpty();
    docket.engine().rebuild(List.of(InstanceReadModel.MODEL), ProgressListener.NONE);
    docket.asyncModels().rebuild(HistoryReadModel.MODEL, ProgressListener.NONE);
    expectations.run();
  }

  @Override
  public void close() {
    docket.close();
  }

  static String text(String resource) {
    try (InputStream in = Billing.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }
}
