package dev.docket.internal.assembly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.api.Request;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.DeploymentResult;
import dev.docket.deployment.GetDeployment;
import dev.docket.deployment.ListDeployments;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.fixtures.SamplePrograms;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.query.Sort;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import dev.docket.value.AnyValue;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Changing a program that holds data. Each test starts from the ledger, with two customers and
 * their accounts.
 */
abstract class DeploymentContract {
  private static final Actor ADMIN = Actor.of("root", "ops", Roles.ADMIN);
  private static final Actor STAFF = Actor.of("mia", "t", "manager", Roles.AUDITOR);
  private static final String LEDGER = SamplePrograms.text("ledger.yaml");
  private static final String BORN = "born: {type: date}";
  private static final String COVERED =
      "covered: {check: self.balance >= 0, error: INSUFFICIENT_FUNDS}";

  private DocketAssembly docket;
  private ActionRecord setUp;

  abstract DatabaseVendor vendor();

  @BeforeEach
  void start() {
    docket = DocketAssembly.start(DocketSettings.of(TestDatabases.create(vendor())));
    docket.deployFile(SamplePrograms.ledger());
    setUp =
        execute(
            ActionCommand.of(
                "crm.customer.create",
                "ann",
                Map.of("name", "Ann", "email", "ann@example.org", "born", "1990-01-01")),
            ActionCommand.of("crm.customer.create", "bob", Map.of("name", "ANN")),
            ActionCommand.of("bank.account.create", "a1", Map.of("number", "A-1", "owner", "ann")),
            ActionCommand.of("bank.account.create", "b1", Map.of("number", "B-1", "owner", "bob")),
            deposit("a1", "100.25"));
  }

  @AfterEach
  void stop() {
    if (docket != null) {
      docket.close();
    }
  }

  @Test
  void whatWouldLoseOrInvalidateDataIsRefusedWithTheCountAndIds() {
    assertConflict(LEDGER.replace(BORN, ""), "born", "ann");
    assertConflict(LEDGER.replace(BORN, "born: {type: timestamp}"), "born", "ann");
    assertConflict(LEDGER.replace(BORN, "born: {type: date, required: true}"), "born", "bob");
    assertConflict(
        LEDGER.replace(BORN, BORN + "\n              vat: {type: string, required: true}"),
        "vat",
        "ann",
        "bob");
    assertConflict(
        LEDGER.replace(
            BORN, BORN + "\n              vat: {type: string, unique: true, default: x}"),
        "vat",
        "ann",
        "bob");
    assertConflict(
        LEDGER.replace(
            BORN,
            BORN
                + "\n              year: {type: integer, required: true, derive: self.born.year()}"),
        "year",
        "bob");
    assertConflict(LEDGER.replace("maxLength: 120", "maxLength: 2"), "name", "ann", "bob");
    assertConflict(
        LEDGER.replace("maxLength: 120", "unique: caseInsensitive"), "name", "ann", "bob");
    assertConflict(LEDGER.replace("scale: 2, default: 0", "scale: 1, default: 0"), "balance", "a1");
    assertConflict(
        LEDGER.replace(COVERED, COVERED + "\n              small: {check: self.balance < 100}"),
        "small",
        "a1");
    assertConflict(LEDGER.replace("crm", "sales"), "crm.customer", "ann", "bob");

    assertThat(docket.call(new GetDeployment(ADMIN)).generation()).isOne();
    assertThat(column("crm.customer", "holdings")).containsExactly("100.25", "0.00");
  }

  @Test
  void addingRenamingWideningAndRetiringKeepTheDataAndItsHistory() {
    RecordExplanation before = docket.call(new ExplainRecord(STAFF, setUp.recordId()));
    String changed =
        LEDGER
            .replace(
                BORN,
                "born: {retired: true}\n              tier: {type: enum, choices: [basic, gold], default: basic, required: true}")
            .replace("email: {type: string,", "mail: {renamedFrom: email, type: string,")
            .replace("name, email", "name, mail")
            .replace("accountCount, holdings", "tier, holdings")
            .replace("scale: 2, default: 0", "scale: 4, default: 0")
            .replace("      customer:\n", "      client:\n        renamedFrom: customer\n")
            .replace("crm.customer", "crm.client");

    assertThat(apply(changed).diff().render())
        .filteredOn(line -> !line.startsWith("~"))
        .containsExactly(
            "+ crm.client.identity.tier",
            "- crm.customer.identity.born",
            "> crm.client  renamed from crm.customer",
            "> crm.client.identity.mail  renamed from crm.customer.identity.email",
            "crm.customer.identity.born: hides 1 value");
    apply(changed.replace("default: basic", "default: gold"));
    execute(
        deposit("a1", "1"),
        ActionCommand.of("crm.client.create", "cy", Map.of("name", "Cy")),
        ActionCommand.of("crm.client.update", "bob", Map.of("tier", "gold")));
    docket.engine().rebuilder().rebuild(List.of(InstanceReadModel.MODEL), ProgressListener.NONE);

    assertThat(column("crm.client", "mail")).containsExactly("ann@example.org", "", "");
    assertThat(column("crm.client", "tier")).containsExactly("basic", "gold", "gold");
    assertThat(column("bank.account", "balance")).containsExactly("101.2500", "0.0000");
    assertThat(docket.call(new ExplainRecord(STAFF, setUp.recordId()))).isEqualTo(before);
  }

  @Test
  void aBoundOnASumIsHeldAgainstItsPresentValueAlone() {
    String bounded = LEDGER.replace("sum: accounts.balance", "sum: accounts.balance, max: 80");
    assertConflict(bounded, "holdings", "ann");

    execute(
        ActionCommand.of("bank.account.funds.transfer", "a1", Map.of("to", "b1", "amount", "40")));
    apply(bounded);

    assertThat(column("crm.customer", "holdings")).containsExactly("60.25", "40.00");
    assertThat(
            docket
                .call(new ExecuteActions(STAFF, ActionRequest.of(deposit("a1", "20"))))
                .error()
                .token())
        .endsWith("holdings");
  }

  @Test
  void aNameThatARenameFreedStartsEmptyAndANewRefDoesToo() {
    String renamed =
        LEDGER.replace("email: {type: string,", "mail: {renamedFrom: email, type: string,");
    apply(renamed.replace("name, email", "name, mail"));
    apply(
        renamed
            .replace(
                BORN,
                BORN
                    + "\n              email: {type: string}\n              agent: {type: ref, to: crm.customer, default: bob}")
            .replace("accountCount, holdings", "mail, agent"));
    execute(ActionCommand.of("crm.customer.create", "cy", Map.of("name", "Cy")));

    assertThat(column("crm.customer", "mail")).containsExactly("ann@example.org", "", "");
    assertThat(column("crm.customer", "email")).containsExactly("", "", "");
    assertThat(column("crm.customer", "agent")).containsExactly("", "", "bob");
  }

  @Test
  void aSearchMatchesTheDigitsOfAnInteger() {
    apply(LEDGER.replace("search: [name, email]", "search: [name, accountCount]"));
    execute(ActionCommand.of("bank.account.create", "b2", Map.of("number", "B-2", "owner", "bob")));

    assertThat(
            Json.trees(
                docket
                    .call(
                        new RunQuery(STAFF, QueryRequest.of("crm.customer", "list").searching("2")))
                    .rows()))
        .extracting(row -> row.get("id").asString())
        .containsExactly("bob");
  }

  @Test
  void aFieldThatIsDroppedAndAddedAgainStartsEmpty() {
    String listed = LEDGER.replace("accountCount, holdings", "born");
    apply(LEDGER.replace(BORN, "born: {retired: true}"));
    apply(listed);

    assertThat(column("crm.customer", "born")).containsExactly("", "");
  }

  @Test
  void isAdmittedLikeAGraph() {
    var stricter = Json.NODES.stringNode(LEDGER.replace("value: 10000", "value: 50"));
    long position = position();

    DeploymentResult dryRun =
        docket.call(new ApplyDeployment(ADMIN, AnyValue.of(stricter), true, 1L, null));
    assertThat(dryRun.diff().render()).containsExactly("~ config.tellerLimit  value: 10000 -> 50");
    assertThat(
            problem(new ApplyDeployment(ADMIN, AnyValue.of(stricter), false, 0L, "k"))
                .details()
                .toString())
        .isEqualTo("{\"currentGeneration\":1}");
    assertThat(problem(new ApplyDeployment(ADMIN, AnyValue.of(stricter), false, null, null)).code())
        .isEqualTo("SCHEMA_VIOLATION");
    assertThat(problem(new ApplyDeployment(STAFF, AnyValue.of(stricter), false, null, "k")).code())
        .isEqualTo("ACCESS_DENIED");
    assertThat(problem(ApplyDeployment.of(ADMIN, "modules: 3", "k")).code())
        .isEqualTo("BLUEPRINT_INVALID");
    assertThat(position()).isEqualTo(position);

    var apply = new ApplyDeployment(ADMIN, AnyValue.of(stricter), false, 1L, "k");
    List<DeploymentResult> twins =
        IntStream.range(0, 4).parallel().mapToObj(n -> docket.call(apply)).toList();
    assertThat(twins).extracting(DeploymentResult::generation).containsOnly(2L);
    assertThat(twins).filteredOn(result -> !result.deduped()).hasSize(1);
    assertThat(problem(ApplyDeployment.of(ADMIN, "not even a program", "k")).code())
        .isEqualTo("IDEMPOTENCY_REUSE");
    assertThat(apply("# The same.\n" + stricter.stringValue()).generation()).isEqualTo(2);
    assertThat(docket.call(new ListDeployments(ADMIN)).deployments())
        .extracting(ListDeployments.Entry::actor)
        .containsExactly(Roles.SYSTEM, "root");
  }

  @Test
  void theServersFileIsDeployedOnlyWhenItHasChanged() {
    String second = LEDGER.replace("value: 3", "value: 4");
    apply(second);
    long position = position();
    docket.deployFile(SamplePrograms.ledger());
    assertThat(position()).isEqualTo(position);

    docket.deployFile(ProgramSource.ofText("ledger.yaml", second));
    apply(LEDGER.replace("value: 3", "value: 5"));
    docket.deployFile(ProgramSource.ofText("ledger.yaml", second));
    assertThat(docket.call(new GetDeployment(ADMIN)).generation()).isEqualTo(3);
  }

  @Test
  void tablesChangeUnderLoadWithNoRequestLostAndNoQueryWrong() {
    var done = new AtomicBoolean();
    CompletableFuture<Integer> load =
        CompletableFuture.supplyAsync(
            () -> {
              int deposits = 0;
              do {
                execute(deposit("b1", "1"));
                assertThat(column("crm.customer", "holdings").get(1)).isEqualTo(++deposits + ".00");
              } while (!done.get());
              return deposits;
            });
    for (int n = 0; n < 3; n++) {
      apply(LEDGER.replace(BORN, BORN + "\n              extra" + n + ": {type: integer}"));
    }
    done.set(true);

    assertThat(load.join() + ".00").isEqualTo(column("bank.account", "balance").get(1));
  }

  @Test
  void aWriteThatRacesANewInvariantNeverLeavesItBroken() {
    for (int round = 1; round <= 6; round++) {
      String account = round % 2 == 0 ? "b1" : "a1";
      long limit = round * 1000L;
      String bounded =
          LEDGER.replace(
              "            actions:\n              create: {roles: [teller, manager]}",
              "            invariants:\n              bounded: {check: \"self.accounts.all(a, a.balance < "
                  + limit
                  + ")\"}\n            actions:\n              create: {roles: [teller, manager]}");
      long epoch = docket.engine().store().read(snapshot -> snapshot.catalog().epoch());
      var deployed =
          CompletableFuture.supplyAsync(
              () ->
                  docket
                      .submit(ApplyDeployment.of(ADMIN, bounded, "r" + limit))
                      .handle((result, failure) -> failure == null)
                      .join());
      while (!deployed.isDone()
          && tableCount() == tablesInForce()
          && epoch == docket.engine().store().read(snapshot -> snapshot.catalog().epoch())) {
        Thread.onSpinWait(); // Until the new tables are being filled.
      }
      boolean written =
          docket
                  .call(
                      new ExecuteActions(
                          STAFF, ActionRequest.of(deposit(account, Long.toString(limit)))))
                  .error()
              == null;

      assertThat(List.of(deployed.join(), written))
          .as("round %s", round)
          .containsExactlyInAnyOrder(true, false);
      apply(LEDGER);
    }
  }

  private int tableCount() {
    return docket
        .engine()
        .store()
        .read(
            snapshot ->
                snapshot
                    .sql()
                    .fetch(
                        "select 1 from information_schema.tables where table_name like 'docket_r%' and table_name <> 'docket_read_model' and table_schema = current_schema")
                    .size());
  }

  private int tablesInForce() {
    return docket
        .engine()
        .store()
        .read(
            snapshot ->
                snapshot.catalog().pointers().values().stream()
                    .mapToInt(ReadModelCatalog.Pointer::tableCount)
                    .sum());
  }

  private void assertConflict(String program, String tokenEnd, String... ids) {
    Problem problem = problem(ApplyDeployment.of(ADMIN, program, "k"));
    JsonNode conflict =
        Json.tree(problem.details())
            .get("diagnostics")
            .valueStream()
            .filter(found -> found.get("token").asString().endsWith(tokenEnd) && found.has("count"))
            .findFirst()
            .orElseThrow(() -> new AssertionError(problem.message()));

    assertThat(problem.code()).isEqualTo("BLUEPRINT_INVALID");
    assertThat(conflict.get("count").asInt()).isEqualTo(ids.length);
    assertThat(conflict.get("ids").valueStream().map(JsonNode::asString))
        .containsExactlyInAnyOrder(ids);
    assertThat(tableCount()).isEqualTo(tablesInForce());
  }

  private DeploymentResult apply(String program) {
    return docket.call(ApplyDeployment.of(ADMIN, program, UUID.randomUUID().toString()));
  }

  private Problem problem(Request<?> request) {
    return catchThrowableOfType(RefusedException.class, () -> docket.call(request)).problem();
  }

  private long position() {
    return docket.engine().store().read(ReadSnapshot::position);
  }

  private List<String> column(String entity, String field) {
    return Json.trees(
            docket
                .call(new RunQuery(STAFF, QueryRequest.of(entity, "list").sortedBy(Sort.asc("id"))))
                .rows())
        .stream()
        .map(row -> row.get(field).isNull() ? "" : row.get(field).asString())
        .toList();
  }

  private ActionRecord execute(ActionCommand... commands) {
    ActionRecord record = docket.call(new ExecuteActions(STAFF, ActionRequest.of(commands)));
    assertThat(record.error()).isNull();
    return record;
  }

  private static ActionCommand deposit(String account, String amount) {
    return ActionCommand.of("bank.account.funds.deposit", account, Map.of("amount", amount));
  }
}
