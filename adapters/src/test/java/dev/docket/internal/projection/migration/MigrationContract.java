package dev.docket.internal.projection.migration;

import static dev.docket.internal.projection.migration.Billing.ADMIN;
import static dev.docket.internal.projection.migration.Billing.AUDITOR;
import static dev.docket.internal.projection.migration.Billing.CLIENT;
import static dev.docket.internal.projection.migration.Billing.INVOICE;
import static dev.docket.internal.projection.migration.Billing.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.ReplayReport;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.GetDeploymentProgress;
import dev.docket.deployment.MigratedField;
import dev.docket.deployment.Restatement;
import dev.docket.internal.deployment.MigratedValues;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.query.Filter;
import dev.docket.query.QueryRequest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Migrations, frozen values and rollbacks. Each test starts with two clients and two invoices. */
abstract class MigrationContract {
  private static final String PROGRAM =
      """
      blueprint: billing
      roles: [clerk]
      config:
        rate: {type: decimal, scale: 2, value: 0.10}
      modules:
        b:
          entities:
            client:
              facets:
                identity:
                  fields:
                    name: {type: string, required: true}
                    zip: {type: integer}
                    invoices: {type: collection, of: invoice, by: client}
                    #client
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
                    delete: {roles: [clerk]}
              projections:
                list: {roles: [clerk], history: true, fields: [name, zip]}
            invoice:
              facets:
                identity:
                  lifecycle: state
                  fields:
                    client: {type: ref, to: client}
                    state: {type: enum, choices: [draft, issued, paid], default: draft}
                    net: {type: integer, required: true}
                    lines: {type: collection, of: line, by: invoice}
                    extras: {type: integer, sum: lines.amount}
                    tax: {type: decimal, scale: 2, derive: self.net * config.rate}
                    #invoice
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
                    delete: {roles: [clerk]}
                    issue: {roles: [clerk], to: issued}
                    pay: {roles: [clerk], to: paid}
                    reopen: {roles: [clerk], to: draft}
              projections:
                list: {roles: [clerk], history: true, fields: [net, extras, tax]}
            line:
              facets:
                identity:
                  fields:
                    invoice: {type: ref, to: invoice}
                    amount: {type: integer, required: true}
                  actions:
                    create: {roles: [clerk]}
                    update: {roles: [clerk]}
      """;
  private static final String NAME = "name: {type: string, required: true}";
  private static final String ZIP = "zip: {type: integer}";
  private static final String SPLIT =
      edit(
          PROGRAM,
          NAME,
          "name: {retired: true}",
          "[name, zip]",
          "[first, last, zip]",
          "#client",
          "first: {type: string, required: true, migrate: \"old.name.split(' ')[0]\"}\n"
              + "              last: {type: string, maxLength: 5, migrate: \"old.name.split(' ')[1]\"}");
  private static final String FROZEN =
      edit(
          PROGRAM,
          "config.rate}",
          "config.rate, restate: true, freezeOn: [issued, paid]}",
          "lines.amount}",
          "lines.amount, freezeOn: [issued, paid]}");

  private Billing billing;
  private long start;

  abstract DatabaseVendor vendor();

  @BeforeEach
  void open() {
    billing = new Billing(TestDatabases.create(vendor()));
    billing.deploy(PROGRAM);
    write("client.create", "c", "name", "Ann Lee", "zip", 1234);
    write("client.create", "d", "name", "Bo Ek");
    write("invoice.create", "i", "net", 100, "client", "c");
    write("invoice.create", "j", "net", 200, "client", "d");
    start = billing.position();
  }

  @AfterEach
  void close() {
    if (billing != null) {
      billing.close();
    }
  }

  @Test
  void aFieldIsSplitOnceAndTheDryRunShowsHow() {
    billing.commitIn("ops", ActionCommand.of("b.client.create", "own", Map.of("name", "Cy Wu")));
    long before = billing.position();
    assertThat(billing.dryRun(SPLIT).migrated().get(0).render())
        .containsExactly(
            "b.client.identity.first: 3 instances change",
            "  \"own\": {\"name\":\"Cy Wu\"} -> \"Cy\"");
    assertThat(billing.position()).isEqualTo(before);
    billing.deploy(SPLIT);
    write("client.update", "d", "last", "Berg");
    assertThat(billing.deploy(edit(SPLIT, "maxLength: 5", "maxLength: 50")).migrated()).isEmpty();
    billing.assertLasting(
        () -> {
          assertThat(billing.column(CLIENT, "first")).containsExactly("Ann", "Bo");
          assertThat(billing.column(CLIENT, "last")).containsExactly("Lee", "Berg");
        });
  }

  @Test
  void aTimelineSaysWhereMigratedValuesCameFrom() {
    billing.deploy(SPLIT);
    long migrated = billing.position();
    write("client.update", "d", "last", "Berg");
    billing.deploy(edit(SPLIT, ZIP, "zip: {type: string}"));
    GetInstanceHistory.Page newest = timeline("d", null);
    assertThat(newest.migrations()).isEmpty();
    assertThat(timeline("d", newest.next()).migrations())
        .singleElement()
        .satisfies(
            migration -> {
              assertThat(migration.generation()).isEqualTo(2);
              assertThat(migration.position()).isEqualTo(migrated);
              assertThat(described(migration))
                  .containsExactly(
                      "first Bo old.name.split(' ')[0]", "last Ek old.name.split(' ')[1]");
            });
    assertThat(described(timeline("c", null).migrations().get(0)))
        .containsExactly("zip 1234 conversion");
  }

  private GetInstanceHistory.Page timeline(String client, String after) {
    return billing.docket.call(new GetInstanceHistory(AUDITOR, CLIENT, client, after, 1));
  }

  private static List<String> described(GetInstanceHistory.Migration migration) {
    return migration.values().stream()
        .map(
            each ->
                String.join(" ", each.field(), Json.tree(each.value()).asString(), each.source()))
        .toList();
  }

  @Test
  void eachInstanceThatCannotBeMigratedIsNamedAndNothingIsWritten() {
    write("client.create", "long", "name", "Di Andersson");
    billing.commit(
        IntStream.range(10, 25)
            .mapToObj(n -> ActionCommand.of("b.client.create", "one" + n, Map.of("name", "Ed")))
            .toArray(ActionCommand[]::new));
    long before = billing.position();
    List<DataConflict> conflicts = Billing.conflicts(() -> billing.deploy(SPLIT));
    assertThat(conflicts)
        .extracting(DataConflict::message, conflict -> conflict.ids().size())
        .containsExactly(
            Tuple.tuple("The field's new value must have at most 5 characters.", 1),
            Tuple.tuple("'migrate' fails: old.name.split(' ')[1] is absent.", 15));
    assertThat(billing.position()).isEqualTo(before);
    assertThatThrownBy(() -> billing.deploy(SPLIT.replace("old.name", "old.nmae")))
        .hasMessageContainingAll("has no field 'nmae'", "Did you mean 'name'");
  }

  @Test
  void anAbsentValueStaysAbsentUnlessOthersWouldBeLostWithIt() {
    assertThat(
            refusal(edit(PROGRAM, ZIP, "zip: {type: string, migrate: old.name + string(old.zip)}")))
        .containsExactly("zip [d]");
    billing.deploy(
        edit(PROGRAM, ZIP, "zip: {type: string, migrate: \"string(old.zip).padStart(5, '0')\"}"));
    billing.assertLasting(
        () -> {
          assertThat(billing.column(CLIENT, "zip")).containsExactly("01234", "");
          assertThat(billing.columnAt(start, CLIENT, "zip")).containsExactly("1234", "");
        });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"decimal, scale: 2|1.5|1.50", "date|2030-01-31|2030-01-31", "boolean|true|true"})
  void aValueWidensToItsWireFormAndComesBack(String type, String value, String text) {
    String typed = edit(PROGRAM, "#client", "x: {type: " + type + "}", "[name, zip]", "[x]");
    billing.deploy(typed);
    write("client.update", "c", "x", type.equals("boolean") ? (Object) true : value);
    billing.deploy(edit(typed, " x: {type: " + type, " x: {type: string"));
    assertThat(
            billing.column(
                AUDITOR, QueryRequest.of(CLIENT, "list").where(Filter.eq("x", text)), "id"))
        .containsExactly("c");
    write("client.update", "d", "x", "01");
    assertThat(refusal(typed)).containsExactly("x [d]");
    write("client.update", "d", "x", text);
    billing.deploy(typed);
    billing.assertLasting(
        () -> assertThat(billing.column(CLIENT, "x")).containsExactly(text, text));
  }

  @ParameterizedTest
  @ValueSource(strings = {"APPEND", "COMMIT"})
  void writesToWhatAnExpressionReachesAreFollowed(DeploymentStep.Kind raced) {
    write("line.create", "l", "invoice", "i", "amount", 5);
    billing.before(
        Billing.is(raced),
        () -> {
          write("client.update", "c", "name", "Ann Berg");
          write("line.update", "l", "invoice", "j");
          for (int n = 0; n < 12; n++) {
            write("line.update", "l", "amount", n);
          }
          write("invoice.create", "k", "net", 1, "client", "d");
        });
    billing.deploy(
        edit(
            PROGRAM,
            "[net, extras, tax]",
            "[label]",
            "#invoice",
            "label: {type: string, migrate: \"old.client.name + ' ' + string(old.client.invoices.map(each, each.lines.map(line, line.amount).sum()).sum())\"}"));
    billing.assertLasting(
        () ->
            assertThat(billing.column(INVOICE, "label"))
                .containsExactly("Ann Berg 0", "Bo Ek 11", "Bo Ek 11"));
  }

  @Test
  void aMigratedRefMustNameAnInstanceToTheEnd() {
    write("client.create", "e", "name", "Ed Ek");
    String payer =
        edit(
            PROGRAM,
            "#invoice",
            "payer: {type: ref, to: client, required: true, migrate: \"old.net > 150 ? 'e' : 'c'\"}");
    billing.race(() -> billing.commit(command("b.client.delete", "e")));
    assertThat(refusal(payer)).containsExactly("payer [j]");
    assertThat(refusal(payer)).containsExactly("payer [j]");
  }

  @Test
  void aSecondAttemptAppendsOnlyWhatHasChanged() {
    billing.race(
        () -> {
          throw new IllegalStateException("killed");
        });
    assertThatThrownBy(() -> billing.deploy(SPLIT)).isNotNull();
    assertThat(billing.column(CLIENT, "name")).containsExactly("Ann Lee", "Bo Ek");
    write("client.update", "d", "name", "Bo Berg");
    billing.deploy(SPLIT);
    List<LogEntry> parts =
        billing
            .docket
            .engine()
            .store()
            .read(at -> at.log().page(0, at.position(), Set.of("migration.values")));
    assertThat(
            parts.stream()
                .map(
                    entry ->
                        ((MigratedValues) LogFormat.CODEC.decode(entry).payload())
                            .values()
                            .keySet()))
        .containsExactly(Set.of("c", "d"), Set.of("d"));
    billing.assertLasting(
        () -> assertThat(billing.column(CLIENT, "last")).containsExactly("Lee", "Berg"));
  }

  @Test
  void theNodeSaysHowFarItHasCome() {
    List<String> stages = new ArrayList<>();
    Runnable ask = () -> stages.add(billing.docket.call(new GetDeploymentProgress(ADMIN)).stage());
    billing.before(Billing.is(DeploymentStep.Kind.APPEND), ask);
    billing.deploy(SPLIT);
    ask.run();
    assertThat(stages).containsExactly("recording", null);
  }

  @Test
  void aWhatIfGivesEachPastInstanceItsMigratedValues() {
    write("line.create", "l", "invoice", "i", "amount", 5);
    write("invoice.issue", "j");
    String issued = write("invoice.issue", "i");
    String cents =
        edit(
            PROGRAM,
            "amount: {type: integer,",
            "amount: {type: integer, migrate: old.amount * 100,",
            "lines.amount}",
            "lines.amount, restate: true}",
            "#invoice",
            "who: {type: string, migrate: old.client.name}",
            "config.rate}",
            "config.rate, freezeOn: [issued]}");
    String strict =
        edit(
            cents,
            "to: issued}",
            "to: issued, rules: {small: {check: \"self.extras != 500 || self.who != 'Ann Lee'\"}}}");
    for (int round = 0; round < 2; round++) {
      assertThat(whatIf(cents)).isEmpty();
      assertThat(whatIf(strict)).containsExactly(issued);
      billing.deploy(cents);
    }
  }

  @Test
  void aPersonalValueStaysPersonal() {
    String personal = edit(PROGRAM, NAME, "name: {type: string, personal: true}");
    billing.deploy(personal);
    billing.commitIn("ops", ActionCommand.of("b.client.create", "own", Map.of("name", "Cy Wu")));
    assertThatThrownBy(
            () ->
                billing.dryRun(
                    edit(personal, "#invoice", "payer: {type: string, migrate: old.client.name}")))
        .hasMessageContainingAll(
            "\nb.invoice.identity.payer: old.client.name is personal", "reveal");
    assertThat(
            billing
                .dryRun(
                    edit(
                        personal,
                        "#client",
                        "copy: {type: string, personal: true, migrate: old.name}"))
                .migrated())
        .containsExactly(new MigratedField("b.client.identity.copy", 3, List.of()));
    assertThat(
            billing
                .dryRun(
                    edit(
                        personal,
                        "#client",
                        "size: {type: integer, migrate: reveal(size(old.name))}"))
                .migrated()
                .get(0)
                .render())
        .contains("  \"own\": {} -> 5");
  }

  @Test
  void aFrozenValueOutlivesItsFormulaAndItsSourcesUntilItThaws() {
    billing.deploy(FROZEN);
    write("line.create", "l", "invoice", "i", "amount", 5);
    write("invoice.issue", "i");
    write("line.update", "l", "amount", 7);
    write("invoice.update", "i", "net", 1000);
    assertThat(billing.deploy(edit(FROZEN, "0.10", "0.20")).restated())
        .containsExactly(new Restatement("b.invoice.identity.tax", 1, List.of("j")));
    write("invoice.pay", "i");
    long paid = billing.position();
    billing.assertLasting(
        () -> {
          assertThat(billing.column(INVOICE, "tax")).containsExactly("10.00", "40.00");
          assertThat(billing.column(INVOICE, "extras")).containsExactly("5", "0");
        });
    write("invoice.reopen", "i");
    billing.assertLasting(
        () -> {
          assertThat(billing.column(INVOICE, "tax")).containsExactly("200.00", "40.00");
          assertThat(billing.column(INVOICE, "extras")).containsExactly("7", "0");
          assertThat(billing.columnAt(paid, INVOICE, "tax")).containsExactly("10.00", "40.00");
        });
  }

  @Test
  void addingTheKeyFreezesTodaysValuesEvenAsTheFormulaChanges() {
    write("invoice.issue", "i");
    billing.race(() -> write("invoice.issue", "j"));
    String program =
        edit(
            FROZEN,
            "0.10",
            "0.20",
            "[net, extras, tax]",
            "[tax, gross]",
            "#invoice",
            "gross: {type: decimal, scale: 2, derive: self.net + self.tax, freezeOn: [issued]}");
    billing.deploy(program);
    write("invoice.update", "i", "net", 1);
    write("invoice.update", "j", "net", 1);
    billing.assertLasting(
        () -> {
          assertThat(billing.column(INVOICE, "tax")).containsExactly("10.00", "20.00");
          assertThat(billing.column(INVOICE, "gross")).containsExactly("110.00", "220.00");
        });
    assertThat(refusal(edit(program, ", freezeOn: [issued]}", "}")))
        .containsExactly("gross [i, j]");
    assertThat(refusal(edit(FROZEN, "0.10", "0.20"))).containsExactly("gross [i, j]");
  }

  @Test
  void aRollbackBringsBackFrozenValues() {
    billing.deploy(FROZEN);
    write("invoice.issue", "i");
    billing.deploy(FROZEN.replaceAll("tax: .*", "tax: {retired: true}").replace(", tax]", "]"));
    write("invoice.update", "i", "net", 1);
    write("invoice.issue", "j");
    billing.deploy(FROZEN);
    write("invoice.update", "j", "net", 1);
    billing.assertLasting(
        () -> assertThat(billing.column(INVOICE, "tax")).containsExactly("10.00", "20.00"));
  }

  @Test
  void aRollbackBringsBackRetiredValuesAndIsCheckedAgainstNewerData() {
    write("line.create", "l", "invoice", "j", "amount", 5);
    billing.deploy(
        edit(
                PROGRAM.substring(0, PROGRAM.indexOf("      line:"))
                    + "      line: {retired: true}\n",
                NAME,
                "name: {retired: true}",
                "[name, zip]",
                "[zip]",
                "extras, ",
                "")
            .replaceAll("(lines|extras): .*", ""));
    write("client.create", "e");
    billing.commit(command("b.invoice.delete", "i"));
    assertThat(refusal(PROGRAM)).containsExactly("name [e]");
    billing.commit(command("b.client.delete", "e"));
    assertThat(billing.deploy(PROGRAM).rollbackTo()).isOne();
    write("line.update", "l", "amount", 6);
    billing.assertLasting(
        () -> {
          assertThat(billing.column(CLIENT, "name")).containsExactly("Ann Lee", "Bo Ek");
          assertThat(billing.column(INVOICE, "extras")).containsExactly("6");
        });
  }

  @Test
  void aRefThatComesBackMustStillNameAnInstance() {
    billing.deploy(
        edit(PROGRAM, "client: {type: ref, to: client}", "client: {retired: true}")
            .replaceAll("invoices: .*", ""));
    billing.commit(command("b.client.delete", "d"));
    assertThat(refusal(PROGRAM)).containsExactly("client [j]");
  }

  @Test
  void aRollbackUndoesAMigrationOnlyIfNoWriteWouldBeLost() {
    billing.deploy(SPLIT);
    write("client.update", "c", "zip", 1);
    billing.deploy(PROGRAM);
    write("client.update", "c", "name", "Ann Berg");
    billing.deploy(SPLIT);
    assertThat(billing.column(CLIENT, "last")).containsExactly("Berg", "Ek");
    billing.race(() -> write("client.update", "d", "last", "Wu"));
    assertThat(refusal(PROGRAM)).containsExactly("last [d]");
    assertThat(refusal(PROGRAM)).containsExactly("last [d]");
    billing.deploy(
        edit(
            PROGRAM,
            NAME,
            "name: {type: string, migrate: \"old.first + ' ' + old.last\"}",
            "#client",
            "first: {retired: true}\n              last: {retired: true}"));
    billing.assertLasting(
        () -> assertThat(billing.column(CLIENT, "name")).containsExactly("Ann Berg", "Bo Wu"));
  }

  @Test
  void aRollbackKeepsRenamedValuesAndHidesNoneThatWereWritten() {
    billing.deploy(
        edit(
            PROGRAM,
            ZIP,
            "code: {type: integer, renamedFrom: zip}",
            "zip]",
            "code]",
            "#client",
            "rank: {type: integer, default: 1}"));
    write("client.update", "d", "code", 99, "rank", 2);
    assertThat(refusal(PROGRAM)).containsExactly("rank [d]");
    write("client.update", "d", "rank", 1);
    billing.deploy(PROGRAM);
    billing.assertLasting(
        () -> assertThat(billing.column(CLIENT, "zip")).containsExactly("1234", "99"));
  }

  private List<String> whatIf(String program) {
    return billing
        .docket
        .logs()
        .main()
        .replayer()
        .replayAllTenants(Json.NODES.stringNode(program), null, ProgressListener.NONE)
        .diverged()
        .stream()
        .map(ReplayReport.Divergence::recordId)
        .toList();
  }

  private String write(String action, String id, Object... pairs) {
    Map<String, Object> payload = new HashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      payload.put((String) pairs[i], pairs[i + 1]);
    }
    return billing
        .commit(ActionCommand.of("b." + action.replace(".", ".identity."), id, payload))
        .recordId();
  }

  private List<String> refusal(String program) {
    return Billing.conflicts(() -> billing.deploy(program)).stream()
        .map(conflict -> conflict.token().replaceAll(".*\\.", "") + " " + conflict.ids())
        .toList();
  }

  private static String edit(String program, String... pairs) {
    for (int i = 0; i < pairs.length; i += 2) {
      assertThat(program).contains(pairs[i]);
      program = program.replace(pairs[i], pairs[i + 1]);
    }
    return program;
  }
}
