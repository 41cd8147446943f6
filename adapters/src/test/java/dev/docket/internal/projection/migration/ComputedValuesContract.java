package dev.docket.internal.projection.migration;

import static dev.docket.internal.projection.migration.Billing.AUDITOR;
import static dev.docket.internal.projection.migration.Billing.CLIENT;
import static dev.docket.internal.projection.migration.Billing.INVOICE;
import static dev.docket.internal.projection.migration.Billing.PROGRAM;
import static dev.docket.internal.projection.migration.Billing.command;
import static dev.docket.internal.projection.migration.Billing.conflicts;
import static dev.docket.internal.projection.migration.Billing.edited;
import static dev.docket.internal.projection.migration.Billing.invoice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.deployment.DataConflict;
import dev.docket.deployment.Restatement;
import dev.docket.identity.Actor;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.query.Aggregate;
import dev.docket.query.AsOf;
import dev.docket.query.Filter;
import dev.docket.query.QueryRequest;
import dev.docket.source.ProgramSource;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a deployment does to computed values. Each test starts with invoices of 100 and 200. */
abstract class ComputedValuesContract {
  private static final String DERIVE = "derive: self.net * config.rate";
  private static final String SUM = "sum: invoices.vat";
  private static final String RESTATE = ", restate: true";
  private static final String STORED = edited(DERIVE, "default: 0");

  private Billing billing;
  private long start;

  abstract DatabaseVendor vendor();

  @BeforeEach
  void open() {
    billing = new Billing(TestDatabases.create(vendor()));
    billing.deploy(PROGRAM);
    billing.commit(
        command("b.client.create", "c"),
        invoice("create", "i", "100"),
        invoice("create", "j", "200"));
    start = billing.position();
  }

  @AfterEach
  void close() {
    if (billing != null) {
      billing.close();
    }
  }

  @Test
  void aChangedValueIsRefusedWhateverChangesIt() {
    String rate = edited("value: 0.19", "value: 0.21");
    List<String> both = List.of("tax 1 [c]", "vat 2 [i, j]");
    assertThat(refusal(() -> billing.deploy(rate))).isEqualTo(both);
    assertThat(refusal(() -> billing.dryRun(rate))).isEqualTo(both);
    assertThatThrownBy(() -> billing.docket.deployFile(ProgramSource.ofText("b.yaml", rate)))
        .hasMessageContainingAll("restate: true", "(2 instances: \"i\", \"j\")");
    assertThat(refusal(edited("config.rate", "0.21"))).isEqualTo(both);
    assertThat(refusal(edited(DERIVE, DERIVE + " * 2" + RESTATE))).containsExactly("tax 1 [c]");
    assertThat(refusal(edited("item.net > 150", "item.net > 50"))).containsExactly("large 1 [c]");

    billing.commit(invoice("update", "i", "1"));
    assertThat(refusal(edited("scale: 2, " + SUM, "scale: 0, " + SUM)))
        .containsExactly("tax 1 [c]");
    assertThat(billing.column(INVOICE, "vat")).containsExactly("0.19", "38.00");
  }

  @Test
  void aRefusedRollbackSaysWhatToDeployFirst() {
    String permitting = edited(DERIVE, DERIVE + RESTATE).replace(SUM, SUM + RESTATE);
    String note = "      note: {facets: {identity: {actions: {create: {roles: ['*']}}}}}\n";
    billing.deploy(permitting.replace("value: 0.19", "value: 0.21") + note);
    assertThat(conflicts(() -> billing.deploy(PROGRAM)).get(0).message())
        .endsWith("First deploy its formula and constants with restate: true.");

    billing.deploy(permitting + note);
    billing.commit(command("b.note.create", "n"));
    assertThat(conflicts(() -> billing.deploy(PROGRAM)).get(0).message())
        .endsWith("Deploy it as retired: true first.");

    billing.deploy(permitting + "      note: {retired: true}\n");
    assertThat(billing.deploy(PROGRAM).rollbackTo()).isOne();
    assertThat(billing.column(INVOICE, "vat")).containsExactly("19.00", "38.00");
  }

  @Test
  void aChangeThatLeavesEveryValueAloneNeedsNoPermission() {
    String same = edited("scale: 2, " + DERIVE, "scale: 3, derive: self.net * 19 / 100.0");

    assertThat(billing.deploy(same).restated()).isEmpty();
    assertThat(billing.column(INVOICE, "vat")).containsExactly("19.000", "38.000");
    assertThat(billing.columnAt(start, INVOICE, "vat")).containsExactly("19.00", "38.00");
  }

  @Test
  void aWriteThatRacesTheDeploymentIsNotRestated() {
    billing.race(() -> billing.commit(invoice("update", "i", "120")));

    assertThat(refusal(edited("item.net > 150", "item.net > 110"))).containsExactly("large 1 [c]");
  }

  @Test
  void aPermittedRestatementIsCountedAndLeavesThePastAsItWas() {
    String program =
        restated("0.21").replace("vat", "levy").replace("levy: {", "levy: {renamedFrom: vat, ");
    List<Restatement> expected =
        List.of(
            new Restatement("b.client.identity.tax", 1, List.of("c")),
            new Restatement("b.invoice.identity.levy", 2, List.of("i", "j")));
    assertThat(billing.dryRun(program).restated()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(billing.deploy(program).restated()).containsExactlyInAnyOrderElementsOf(expected);
    long deployed = billing.position();

    QueryRequest past = QueryRequest.of(INVOICE, "list").at(new AsOf.Position(start));
    QueryRequest taxed = QueryRequest.of(INVOICE, "taxed").at(new AsOf.Position(start));
    billing.assertLasting(
        () -> {
          assertThat(billing.columnAt(deployed, INVOICE, "levy")).containsExactly("21.00", "42.00");
          assertThat(billing.columnAt(start, INVOICE, "levy")).containsExactly("19.00", "38.00");
          assertThat(billing.column(AUDITOR, past, "client.tax")).containsExactly("57.00", "57.00");
          assertThat(billing.column(AUDITOR, past.where(Filter.eq("levy", "19")), "id"))
              .containsExactly("i");
          assertThat(
                  billing.column(
                      AUDITOR, past.groupedBy(List.of(), Aggregate.sum("levy", "s")), "s"))
              .containsExactly("57.00");
          assertThat(billing.column(Actor.of("bo", "t", "clerk"), taxed, "id"))
              .containsExactly("j");
        });
  }

  @Test
  void thePastIsNotRoundedToThePresentScale() {
    long fine = billing.commit(invoice("update", "i", "1.2345")).position();
    billing.commit(invoice("update", "i", "1.2"));
    billing.deploy(edited("scale: 4", "scale: 1"));

    QueryRequest past = QueryRequest.of(INVOICE, "list").at(new AsOf.Position(fine));
    assertThat(billing.column(INVOICE, "net")).containsExactly("1.2", "200.0");
    assertThat(billing.columnAt(fine, INVOICE, "net")).containsExactly("1.2345", "200.0000");
    assertThat(billing.column(AUDITOR, past.where(Filter.eq("net", "1.2345")), "id"))
        .containsExactly("i");
  }

  @Test
  void thePastKeepsAValueWhoseTypeAndSourcesAreGone() {
    billing.deploy(
        edited(
            "large: {type: integer, count: invoices, where: item.net > 150}",
            "large: {type: string, derive: \"'many'\""
                + RESTATE
                + "}\n              twice: {type: decimal, scale: 2, derive: self.tax * 2}",
            "[tax, large]",
            "[tax, large, twice], search: large"));

    assertThat(billing.column(CLIENT, "large")).containsExactly("many");
    assertThat(billing.columnAt(start, CLIENT, "large")).containsExactly("1");
    assertThat(billing.columnAt(start, CLIENT, "twice")).containsExactly("114.00");
  }

  @Test
  void aFieldThatBecomesStoredStartsWithItsLastValue() {
    billing.commitIn("other", command("b.client.create", "c"), invoice("create", "i", "1000"));
    long before = billing.position();
    assertThat(billing.dryRun(STORED).restated()).isEmpty();
    assertThat(billing.position()).isEqualTo(before);

    billing.deploy(STORED);
    billing.commit(invoice("update", "i", "500"), invoice("create", "k", "100"));
    billing.commit(ActionCommand.of("b.invoice.update", "j", Map.of("vat", "40")));

    Actor other = Actor.of("bo", "other", "clerk");
    billing.assertLasting(
        () -> {
          assertThat(billing.column(INVOICE, "vat")).containsExactly("19.00", "40.00", "0.00");
          assertThat(billing.column(CLIENT, "tax")).containsExactly("59.00");
          assertThat(billing.column(other, QueryRequest.of(INVOICE, "list"), "vat"))
              .containsExactly("190.00");
          assertThat(billing.columnAt(start, INVOICE, "vat")).containsExactly("19.00", "38.00");
        });
    var timeline = billing.docket.call(new GetInstanceHistory(AUDITOR, INVOICE, "j", null, 10));
    assertThat(timeline.versions()).hasSize(2);
    assertThat(timeline.versions().get(0).changes())
        .extracting(
            change ->
                Json.tree(change.before()).asString() + " " + Json.tree(change.after()).asString())
        .containsExactly("38.00 40.00");
  }

  @Test
  void aNewRateCanApplyToNewInstancesAlone() {
    billing.deploy(edited("derive:", "initial:", "value: 0.19", "value: 0.21"));
    billing.commit(invoice("create", "k", "100"));

    assertThat(billing.column(INVOICE, "vat")).containsExactly("19.00", "38.00", "21.00");
  }

  @Test
  void aSumThatBecomesStoredFollowsTheWritesThatRaceIt() {
    billing.commit(command("b.client.create", "d"));
    billing.race(
        () ->
            billing.commit(
                command("b.invoice.delete", "j"),
                ActionCommand.of("b.invoice.create", "k", Map.of("net", "10", "client", "d"))));
    billing.deploy(
        edited(
            SUM,
            "default: 0",
            "invoices: {type: collection, of: invoice, by: client}",
            "",
            "count: invoices, where: item.net > 150",
            "default: 7"));
    billing.commit(invoice("create", "l", "1000"));

    billing.assertLasting(
        () -> {
          assertThat(billing.column(CLIENT, "tax")).containsExactly("19.00", "1.90");
          assertThat(billing.column(CLIENT, "large")).containsExactly("0", "0");
        });
  }

  @Test
  void valuesThatDoNotFitTheStoredFieldRefuseItAndAreNeverUsed() {
    String bounded = edited(DERIVE, "default: 0, max: 50");
    billing.race(() -> billing.commit(invoice("update", "i", "0"), invoice("update", "j", "900")));
    assertThat(refusal(bounded)).containsExactly("vat 1 [j]");

    billing.deploy(STORED);
    billing.assertLasting(
        () -> assertThat(billing.column(INVOICE, "vat")).containsExactly("0.00", "171.00"));
  }

  @Test
  void aStoredFieldThatBecomesComputedIsARestatement() {
    billing.deploy(STORED);
    long edit =
        billing.commit(ActionCommand.of("b.invoice.update", "j", Map.of("vat", "40"))).position();
    assertThat(refusal(PROGRAM)).containsExactly("tax 1 [c]", "vat 1 [j]");

    billing.deploy(restated("0.19"));
    billing.assertLasting(
        () -> {
          assertThat(billing.column(INVOICE, "vat")).containsExactly("19.00", "38.00");
          assertThat(billing.columnAt(edit, INVOICE, "vat")).containsExactly("19.00", "40.00");
        });
    var timeline = billing.docket.call(new GetInstanceHistory(AUDITOR, INVOICE, "j", null, 1));
    assertThat(timeline.versions().get(0).changes())
        .extracting(change -> change.field() + (change.retired() ? " (retired)" : ""))
        .containsExactly("vat");
  }

  @Test
  void manyValuesAreCarriedOverUnderLoad() {
    for (int part = 0; part < 12; part++) {
      billing.commit(
          IntStream.range(100 * part, 100 * part + 100)
              .mapToObj(n -> invoice("create", "n" + n, "100"))
              .toArray(ActionCommand[]::new));
    }
    var done = new AtomicBoolean();
    CompletableFuture<?> load =
        CompletableFuture.runAsync(
            () -> {
              for (int n = 0; !done.get(); n++) {
                billing.commit(invoice("update", "n" + n % 1200, Integer.toString(n)));
              }
            });
    try {
      billing.deploy(STORED);
    } finally {
      done.set(true);
    }
    load.join();

    long deployed =
        billing
            .docket
            .engine()
            .store()
            .read(at -> at.log().positions("deployment/", "deployment.seed").get(1));
    List<String> last = billing.columnAt(deployed, CLIENT, "tax");
    assertThat(billing.column(CLIENT, "tax")).isEqualTo(last);
    billing.docket.engine().rebuild(billing.docket.engine().live().models(), ProgressListener.NONE);
    assertThat(billing.column(CLIENT, "tax")).isEqualTo(last);
  }

  @Test
  void afterAnyChainOfChangesThePastIsWhatWasShownThen() {
    var random = new Random(13);
    List<String> programs =
        List.of(
            restated("0.21"),
            restated("0.19"),
            restated("0.07").replace("scale: 4", "scale: 2"),
            restated("0.19").replace("scale: 2, derive", "scale: 0, derive"),
            restated("0.19").replace(DERIVE + RESTATE, "default: 1"),
            restated("0.19").replace("scale: 2, " + SUM + RESTATE, "scale: 2, default: 0"));
    Map<Long, List<List<String>>> shown = new LinkedHashMap<>();
    List<String> ids = new ArrayList<>(List.of("i", "j"));
    for (int step = 0; step < 40; step++) {
      String net = random.nextInt(300) + "." + random.nextInt(100);
      if (step % 4 == 0) {
        billing.deploy(programs.get((step / 4 * 5 + step / 24) % programs.size()));
      } else if (step % 7 == 0) {
        billing.commit(command("b.invoice.delete", ids.remove(random.nextInt(ids.size()))));
      } else if (random.nextBoolean()) {
        ids.add("n" + step);
        billing.commit(invoice("create", "n" + step, net));
      } else {
        billing.commit(invoice("update", ids.get(random.nextInt(ids.size())), net));
      }
      shown.put(
          billing.position(),
          List.of(
              billing.column(INVOICE, "net"),
              billing.column(INVOICE, "vat"),
              billing.column(CLIENT, "tax")));
    }

    billing.assertLasting(
        () ->
            shown.forEach(
                (position, then) ->
                    assertThat(
                            List.of(
                                billing.columnAt(position, INVOICE, "net"),
                                billing.columnAt(position, INVOICE, "vat"),
                                billing.columnAt(position, CLIENT, "tax")))
                        .as("at %s", position)
                        .isEqualTo(then)));
  }

  /** The release of format 1 wrote it: a rate of 0.19, then 0.21, then a stored field of 0. */
  @Test
  void aFormatOneLogShowsItsValuesAsTheyWere(@TempDir Path folder) throws IOException {
    Location location =
        vendor() == DatabaseVendor.H2 ? Location.folder(folder) : TestDatabases.create(vendor());
    try (InputStream export = getClass().getResourceAsStream("restated-v1.ndjson")) {
      assertThat(
              new OfflineMaintenance(location).importFrom(export, ProgressListener.NONE).findings())
          .isEmpty();
    }
    try (var old = new Billing(location)) {
      List<Long> seeds =
          old.docket
              .engine()
              .store()
              .read(at -> at.log().positions("deployment/", "deployment.seed"));
      old.assertLasting(
          () -> {
            assertThat(old.columnAt(seeds.get(1), INVOICE, "vat")).containsExactly("19.00");
            assertThat(old.columnAt(seeds.get(2), CLIENT, "tax")).containsExactly("21.00");
            assertThat(old.column(INVOICE, "vat")).containsExactly("0.00");
          });
    }
  }

  private static String restated(String rate) {
    return edited("value: 0.19", "value: " + rate, DERIVE, DERIVE + RESTATE, SUM, SUM + RESTATE);
  }

  private List<String> refusal(String program) {
    return refusal(() -> billing.deploy(program));
  }

  private static List<String> refusal(Runnable deployment) {
    return conflicts(deployment).stream().map(ComputedValuesContract::brief).sorted().toList();
  }

  private static String brief(DataConflict conflict) {
    return conflict.token().replaceAll(".*\\.", "") + " " + conflict.count() + " " + conflict.ids();
  }
}
