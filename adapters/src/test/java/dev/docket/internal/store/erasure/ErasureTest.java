package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.ADMIN;
import static dev.docket.internal.store.erasure.Shop.NEIGHBOUR;
import static dev.docket.internal.store.erasure.Shop.NORTH;
import static dev.docket.internal.store.erasure.Shop.SUBJECT;
import static dev.docket.internal.store.erasure.Shop.customer;
import static dev.docket.internal.store.erasure.Shop.identify;
import static dev.docket.internal.store.erasure.Shop.invoice;
import static dev.docket.internal.store.erasure.Shop.program;
import static dev.docket.testing.Polling.await;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.effect.ListEffects;
import dev.docket.effect.ReadBroadcasts;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.GetJob;
import dev.docket.maintenance.Job;
import dev.docket.maintenance.StartRebuild;
import dev.docket.port.Outcome;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.WatchQuery;
import dev.docket.runtime.DocketSettings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The process of an erasure: its steps, its interruptions, and the copies outside the log. */
class ErasureTest {
  /** Enough records for three steps. */
  private static final int INVOICES = 250;

  private static Shop filled(Shop shop, int invoices) {
    shop.deploy(program("marked"));
    shop.commit(
        NORTH,
        customer("create", "a", "name", SUBJECT),
        customer("create", "b", "name", NEIGHBOUR));
    shop.commitEach(
        NORTH,
        invoices,
        n -> invoice("create", "i" + n, "customer", "a", "address", n + " " + SUBJECT + " Street"));
    return shop;
  }

  @ParameterizedTest
  @EnumSource
  void oneThatIsCutShortLeavesASoundStoreAndTheNextStartFinishesIt(
      DatabaseVendor vendor, @TempDir Path folder) {
    Location location = TestDatabases.reopenable(vendor, folder);
    var documents = new Documents();
    ExecuteActions erase =
        new ExecuteActions(NORTH, ActionRequest.of(customer("erase", "a")).withKey("k"));
    try (var shop = filled(new Shop(location, documents), INVOICES / 2)) {
      shop.commit(NORTH, identify("a", "passport of " + SUBJECT));
      shop.commitEach(
          NORTH,
          INVOICES / 2,
          n -> invoice("update", "i" + n, "address", n + " " + SUBJECT + " Square"));
      shop.column("s.invoice", "address", shop.position());

      assertThatThrownBy(() -> shop.docket.call(erase))
          .hasMessageContaining("not complete yet")
          .hasMessageContaining("cannot delete documents");

      assertThat(shop.tables().get("log")).contains("erasure/north/", SUBJECT);
      shop.assertVerifies();
      shop.commitEach(NORTH, INVOICES / 2, n -> invoice("update", "i" + n, "amount", 7));
    }
    documents.deletes = true;
    try (var shop = new Shop(location, documents)) {
      shop.docket.startDelivery();
      assertThat(shop.docket.call(erase).deduped()).isTrue();
      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      assertThat(documents.held).isEmpty();
      shop.assertVerifies();
    }
  }

  @Test
  void oneThatIsHalfDoneMovesWithItsTenantAndIsFinishedInTheNewLog() {
    var documents = new Documents();
    var settings = DocketSettings.of(Location.memory()).withLog("east", Location.memory());
    ExecuteActions erase =
        new ExecuteActions(NORTH, ActionRequest.of(customer("erase", "a")).withKey("k"));
    try (var shop = new Shop(settings, documents)) {
      shop.docket.directory().place("north", "east");
      filled(shop, INVOICES / 2);
      shop.commit(NORTH, identify("a", "passport of " + SUBJECT), identify("b", NEIGHBOUR));
      assertThatThrownBy(() -> shop.docket.call(erase)).hasMessageContaining("not complete yet");

      shop.docket.mover().move("north", "main", ADMIN.id(), ProgressListener.NONE);

      assertThat(shop.tables().get("log")).contains("erasure/north/", SUBJECT);
      assertThat(documents.held).hasSize(2);
      shop.assertVerifies();
      documents.deletes = true;
      assertThat(shop.docket.call(erase).deduped()).isTrue();
      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      assertThat(documents.held.values()).containsExactly(NEIGHBOUR.getBytes(UTF_8));
      shop.assertVerifies();
    }
  }

  @Test
  void anotherNodeAnswersAndDecidesWithoutTheValuesThatItHadCached() {
    Location location = TestDatabases.create(DatabaseVendor.POSTGRESQL);
    try (var one = filled(new Shop(location), 1);
        var other = new Shop(location)) {
      other.commit(NORTH, invoice("update", "i0", "amount", 5), customer("greet", "a"));
      other.docket.deliverDue();
      var broadcasts = new ReadBroadcasts(NORTH, 0L, null);
      assertThat(Json.text(other.docket.call(broadcasts))).contains(SUBJECT);
      assertThat(other.column("s.invoice", "address", null)).containsExactly("0 quokka Street");

      one.commit(NORTH, customer("erase", "a"));

      assertThat(other.column("s.invoice", "address", null)).containsOnlyNulls();
      assertThat(Json.text(other.docket.call(broadcasts))).doesNotContain(SUBJECT);
      other.commit(NORTH, invoice("update", "i0", "address", "Elsewhere"));
      assertThat(other.tablesWith(SUBJECT)).isEmpty();
      other.assertVerifies();
    }
  }

  @ParameterizedTest
  @EnumSource
  void decisionsAndARebuildMeanwhileKeepNoValue(DatabaseVendor vendor) {
    try (var shop = filled(new Shop(TestDatabases.create(vendor)), INVOICES)) {
      var rebuild = shop.docket.submit(new StartRebuild(ADMIN, List.of())).join();
      var erase =
          shop.docket.submit(new ExecuteActions(NORTH, ActionRequest.of(customer("erase", "a"))));
      for (int n = 0; !erase.isDone(); n++) {
        shop.commit(NORTH, invoice("update", "i" + n % INVOICES, "amount", n));
        shop.column("s.invoice", "label", shop.position());
      }
      assertThat(erase.join().error()).isNull();
      Job rebuilt =
          await(
              () -> shop.docket.call(new GetJob(ADMIN, rebuild.jobId())),
              job -> job.state() != Job.State.RUNNING);
      assertThat(rebuilt.error()).isNull();
      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      shop.assertVerifies();
    }
  }

  @Test
  void aMovedInstanceLosesOnlyWhatWasTheSubjects() {
    try (var shop = filled(new Shop(Location.memory()), 2)) {
      shop.commit(NORTH, invoice("create", "i2", "customer", "b", "address", "Shared"));
      long before = shop.position();
      shop.commit(NORTH, invoice("update", "i0", "customer", "b", "address", NEIGHBOUR));
      shop.commit(NORTH, invoice("update", "i1", "customer", "b"));
      shop.commit(NORTH, invoice("update", "i2", "customer", "a"));
      long after = shop.position();
      shop.column("s.invoice", "address", after);

      shop.commit(NORTH, customer("erase", "a"));

      assertThat(shop.column("s.invoice", "address", before)).containsExactly(null, null, "Shared");
      assertThat(shop.column("s.invoice", "address", after))
          .containsExactly(NEIGHBOUR, "1 quokka Street", null);
      assertThat(shop.column("s.invoice", "address", null))
          .containsExactly(NEIGHBOUR, "1 quokka Street", null);
      shop.assertVerifies();
      shop.commit(NORTH, customer("erase", "b"));
      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      assertThat(shop.tablesWith(NEIGHBOUR)).isEmpty();
      shop.assertVerifies();
    }
  }

  @Test
  void historyThatLagsIsClearedWithoutCatchingUp() {
    try (var shop = filled(new Shop(Location.memory()), 1)) {
      shop.column("s.invoice", "address", shop.position());
      shop.commit(NORTH, invoice("update", "i0", "amount", 1));
      shop.commit(
          NORTH,
          invoice("update", "i0", "address", "Later"),
          customer("create", "c", "name", "Latecomer"));
      shop.commit(NORTH, customer("erase", "a"));

      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      assertThat(shop.tablesWith("latecomer"))
          .noneMatch(table -> table.startsWith("docket_history"));
      shop.assertVerifies();
    }
  }

  @Test
  void aTotalOfTheSubjectsValuesIsGoneFromThePastToo() {
    try (var shop = filled(new Shop(Location.memory()), 1)) {
      shop.deploy(
          program("marked", "totalled").replace("visits, billed]", "visits, billed, tips]"));
      shop.commit(NORTH, invoice("update", "i0", "tip", 987_654_321));
      long tipped = shop.position();
      assertThat(shop.column("s.customer", "tips", tipped)).containsExactly("987654321", "0");

      shop.commit(NORTH, customer("erase", "a"));

      assertThat(shop.tablesWith("987654321")).isEmpty();
      assertThat(shop.column("s.customer", "tips", tipped)).containsExactly("0", "0");
      shop.assertVerifies();
    }
  }

  @Test
  void aLiveQueryHearsThatAnotherInstanceHasLostItsValues() throws Exception {
    try (var shop = filled(new Shop(Location.memory()), 1)) {
      var addresses = QueryRequest.of("s.invoice", "list").selecting("address");
      WatchQuery.Opened opened = shop.docket.call(new WatchQuery(NORTH, addresses));
      var next = new CompletableFuture<QueryRecord>();
      try (var subscription = opened.subscription()) {
        subscription.start(
            new WatchQuery.Listener() {
              @Override
              public CompletableFuture<?> onAnswer(QueryRecord answer) {
                next.complete(answer);
                return next;
              }

              @Override
              public void onEnd(Problem problem) {
                next.completeExceptionally(new RefusedException(problem));
              }
            });

        shop.commit(NORTH, customer("erase", "a"));

        assertThat(Json.text(opened.answer())).contains(SUBJECT);
        assertThat(Json.text(next.get(1, TimeUnit.MINUTES))).contains("i0").doesNotContain(SUBJECT);
      }
    }
  }

  @Test
  void aTimerErasesADeletedSubject() {
    try (var shop = filled(new Shop(Location.memory()), 0)) {
      shop.commit(NORTH, customer("leave", "a"), customer("delete", "a"));
      shop.clock.set(shop.clock.instant().plus(Duration.ofDays(31)));
      shop.docket.deliverDue();

      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      shop.assertVerifies();
    }
  }

  @Test
  void anAttemptThatWasUnderWayLeavesNoWords() {
    try (var shop = filled(new Shop(Location.memory()), 0)) {
      shop.commit(
          NORTH, customer("update", "a", "email", SUBJECT + "@a.test"), customer("lookUp", "a"));
      shop.receiver.answer(
          delivery -> {
            shop.commit(NORTH, customer("erase", "a"));
            return Outcome.passing("BOUNCED", "No mailbox " + delivery.payload());
          });
      assertThat(shop.docket.deliverDue()).isEmpty();

      assertThat(shop.docket.call(ListEffects.of(NORTH, "cancelled")).effects()).hasSize(1);
      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      shop.assertVerifies();
    }
  }

  @Test
  void h2sFileHoldsNoValueAfterACleanStopThatFollowsAKill(@TempDir Path folder) throws IOException {
    Path killed = Files.createDirectory(folder.resolve("killed"));
    // Enough rows that the indexes of their addresses have several pages.
    try (var shop = filled(new Shop(Location.folder(folder)), INVOICES)) {
      shop.commitEach(
          NORTH,
          INVOICES,
          n ->
              invoice(
                  "create", "j" + n, "customer", "b", "address", n + " " + NEIGHBOUR + " Street"));
      shop.commit(NORTH, identify("a", (SUBJECT + " ").repeat(2_000)));
      shop.commit(NORTH, customer("erase", "a"));
      try (var files = Files.newDirectoryStream(folder, "docket.*")) {
        for (Path file : files) {
          Files.copy(file, killed.resolve(file.getFileName()));
        }
      }
    }
    assertThat(holdsSubject(killed)).isTrue();

    new Shop(Location.folder(killed)).close();

    assertThat(holdsSubject(folder)).isFalse();
    assertThat(holdsSubject(killed)).isFalse();
    assertThat(killed.toFile().list()).containsExactly("docket.mv.db");
    try (var shop = new Shop(Location.folder(killed))) {
      assertThat(shop.tables()).doesNotContainKey("docket_rewrite_due");
      assertThat(shop.column("s.customer", "name", null)).containsExactly(null, NEIGHBOUR);
      shop.commit(NORTH, identify("b", "a passport"));
      shop.assertVerifies();
    }
  }

  private static boolean holdsSubject(Path folder) throws IOException {
    return new String(Files.readAllBytes(folder.resolve("docket.mv.db")), ISO_8859_1)
        .contains(SUBJECT);
  }

  @Test
  void anExportThatAnErasureOvertakesIsRefused() {
    try (var shop = filled(new Shop(Location.memory()), INVOICES)) {
      var erasing =
          new ByteArrayOutputStream() {
            @Override
            public void write(byte[] bytes, int from, int length) {
              if (size() == 0) {
                shop.commit(NORTH, customer("erase", "a"));
              }
              super.write(bytes, from, length);
            }
          };
      assertThatThrownBy(() -> shop.docket.export(ADMIN, erasing))
          .hasMessageContaining("An erasure");
      assertThat(erasing.toString(UTF_8)).doesNotContain("{\"end\"");
    }
  }
}
