package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.ADMIN;
import static dev.docket.internal.store.erasure.Shop.NAMESAKE;
import static dev.docket.internal.store.erasure.Shop.NORTH;
import static dev.docket.internal.store.erasure.Shop.SOUTH;
import static dev.docket.internal.store.erasure.Shop.SUBJECT;
import static dev.docket.internal.store.erasure.Shop.customer;
import static dev.docket.internal.store.erasure.Shop.identify;
import static dev.docket.internal.store.erasure.Shop.invoice;
import static dev.docket.internal.store.erasure.Shop.program;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Request;
import dev.docket.audit.ReplayRecords;
import dev.docket.effect.ReadDomainEvents;
import dev.docket.error.RefusedException;
import dev.docket.file.UploadFile;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.assembly.OfflineMaintenance;
import dev.docket.internal.log.LogEntry;
import dev.docket.internal.log.PendingRemoval;
import dev.docket.internal.log.RemovalEvent;
import dev.docket.internal.log.proof.ExportReader;
import dev.docket.internal.log.proof.LogChecker;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.LogTampering;
import dev.docket.internal.store.TestDatabases;
import dev.docket.internal.store.removal.TenantRemover;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.GetJob;
import dev.docket.maintenance.Job;
import dev.docket.maintenance.ListErasures;
import dev.docket.maintenance.ListTenants;
import dev.docket.maintenance.StartRemoval;
import dev.docket.maintenance.TakeCheckpoint;
import dev.docket.maintenance.VerifyLog;
import dev.docket.proof.Checkpoint;
import dev.docket.proof.Finding;
import dev.docket.proof.Verification;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.CheckpointKey;
import dev.docket.runtime.DocketSettings;
import dev.docket.testing.Polling;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The removal of the tenant north, whose values all have {@link Shop#SUBJECT} in them. */
class TenantRemovalTest {
  private static final RemovalEvent.Started STARTED = new RemovalEvent.Started("north", ADMIN.id());

  private static Shop filled(Shop shop) {
    shop.deploy(program("marked"));
    fill(shop, SOUTH, NAMESAKE);
    fill(shop, NORTH, SUBJECT);
    shop.column("s.invoice", "address", shop.position());
    shop.commit(SOUTH, customer("visit", "a"));
    return shop;
  }

  private static void fill(Shop shop, Actor actor, String mark) {
    shop.commit(actor, customer("create", "a", "name", mark), customer("create", "b", "name", "B"));
    shop.commit(actor, identify("a", "passport of " + mark), customer("remind", "a"));
    shop.commit(actor, customer("erase", "b"));
    shop.commit(actor, invoice("create", "i", "customer", "a", "address", mark + " Street"));
  }

  private static TenantRemover remover(Shop shop) {
    return shop.docket.logs().main().remover();
  }

  @ParameterizedTest
  @EnumSource
  void onlyWhatLinksCoverStaysAndAnEarlierCheckpointHolds(
      DatabaseVendor vendor, @TempDir Path folder) {
    try (var shop =
        filled(new Shop(TestDatabases.create(vendor), CheckpointKey.of(folder, null)))) {
      shop.commitEach(NORTH, 600, n -> customer("visit", "a"));
      long entries = entries(shop).stream().filter(entry -> entry.tenant().equals("north")).count();
      Checkpoint before = shop.docket.call(new TakeCheckpoint(ADMIN));
      assertThat(shop.tablesWith("north")).hasSizeGreaterThan(8);

      remover(shop).begin(STARTED, log -> {});
      remover(shop).finish(ProgressListener.NONE);

      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      assertThat(shop.tablesWith("north"))
          .allMatch(table -> table.matches("log|docket_block|.*holding"));
      Verification verified = shop.docket.call(new VerifyLog(ADMIN, before, null));
      assertThat(verified.findings()).isEmpty();
      assertThat(verified.projections()).contains("receipts", "records", "history");
      assertThat(verified.redactions()).isEqualTo(entries);
      assertThat(shop.docket.call(new ListErasures(ADMIN)).erasures())
          .extracting(ListErasures.Erasure::tenant)
          .containsExactly("south");
      assertThat(shop.docket.call(ReplayRecords.all(SOUTH)).diverged()).isEmpty();
      shop.commit(SOUTH, customer("visit", "a"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void oneThatIsCutShortLeavesASoundStoreThatTheNextStartClears(
      DatabaseVendor vendor, @TempDir Path folder) {
    Location location = TestDatabases.reopenable(vendor, folder);
    byte[] export;
    try (var shop = filled(new Shop(location))) {
      remover(shop).close();
      remover(shop).begin(STARTED, log -> {});

      shop.assertVerifies();
      shop.docket.engine().rebuild(shop.docket.engine().live().models(), ProgressListener.NONE);
      assertThat(shop.tablesWith(SUBJECT)).noneMatch(table -> table.matches("docket_r[0-9].*"));
      export = shop.export();
    }
    assertThat(new String(export, UTF_8)).doesNotContain(SUBJECT).contains(NAMESAKE);
    Location restored = Location.folder(folder.resolve("restored"));
    assertThat(
            new OfflineMaintenance(restored)
                .importFrom(new ByteArrayInputStream(export), ProgressListener.NONE)
                .findings())
        .isEmpty();

    for (Location store : List.of(location, restored)) {
      try (var shop = new Shop(store)) {
        Polling.await(
            () -> shop.docket.engine().store().read(snapshot -> PendingRemoval.in(snapshot.log())),
            Optional::isEmpty);

        assertThat(shop.tablesWith(SUBJECT)).isEmpty();
        assertThat(shop.docket.call(VerifyLog.by(ADMIN)).projections()).isNotEmpty();
        shop.assertVerifies();
      }
    }
  }

  @Test
  void aTenantThatWasClearedFromFormat1sRowsCanComeBack(@TempDir Path folder) {
    filled(new Shop(Location.folder(folder))).close();
    LogTampering.unpackIntoRows(Location.folder(folder));
    try (var shop =
        new Shop(DocketSettings.of(Location.folder(folder)).withLog("east", Location.memory()))) {
      shop.docket.mover().move("north", "east", ADMIN.id(), ProgressListener.NONE);
      assertThat(shop.tablesWith(SUBJECT)).isEmpty();
      shop.docket.mover().move("north", "main", ADMIN.id(), ProgressListener.NONE);
      shop.commit(NORTH, customer("visit", "a"));

      assertThat(shop.column("s.customer", "name", shop.position())).containsExactly(SUBJECT, null);
      shop.assertVerifies();
    }
  }

  @Test
  void aTenantThatIsRemovedForGoodIsRefusedEvenAfterALogIsAdded(@TempDir Path folder) {
    var settings = DocketSettings.of(Location.folder(folder));
    var documents = new Documents();
    documents.deletes = true;
    try (var shop = filled(new Shop(settings, documents))) {
      documents.deletes = false;
      assertThatThrownBy(() -> remove(shop, "north")).hasMessageContaining("cannot delete");
      assertThatThrownBy(() -> remove(shop, "nroth")).hasMessageContaining("no tenant");
      assertThatThrownBy(() -> shop.docket.call(new StartRemoval(NORTH, "north")))
          .hasMessageContaining(Roles.ADMIN);
      shop.commit(NORTH, customer("visit", "a"));
      documents.deletes = true;

      remove(shop, "north");
      remove(shop, "north");

      assertRefused(shop);
      assertThat(documents.held.values())
          .containsExactly(("passport of " + NAMESAKE).getBytes(UTF_8));
    }
    assertThat(folder.resolve("docket.mv.db"))
        .content(ISO_8859_1)
        .doesNotContain(SUBJECT)
        .contains(NAMESAKE);
    try (var shop = new Shop(settings.withLog("east", Location.memory()), documents)) {
      assertRefused(shop);
    }
  }

  @Test
  void aFileThatIsStoredWhileItsTenantIsRemovedIsSweptAway() {
    var documents = new Documents();
    documents.deletes = true;
    try (var shop = new Shop(Location.memory(), documents)) {
      shop.deploy(
          program().replace("visits: {type", "photo: {type: file}\n              visits: {type"));
      shop.commit(NORTH, customer("create", "a", "name", SUBJECT));
      documents.beforePut = () -> remove(shop, "north");
      var photo = new ByteArrayInputStream(SUBJECT.getBytes(UTF_8));

      assertThatThrownBy(() -> shop.docket.call(new UploadFile(NORTH, "a.png", "image/png", photo)))
          .hasMessageContaining("has been removed");
      shop.docket.deliverDue();

      assertThat(documents.held).isEmpty();
    }
  }

  @Test
  void nothingOfATenantRunsBetweenTheStartOfItsRemovalAndTheFirstStep() {
    try (var shop = filled(new Shop(Location.memory()))) {
      remover(shop).close();
      remover(shop).begin(STARTED, log -> {});
      shop.clock.set(shop.clock.instant().plus(Duration.ofDays(2)));

      assertThat(shop.docket.deliverDue()).isEmpty();

      assertThat(shop.receiver.deliveries("south")).isNotEmpty();
      assertThat(shop.receiver.deliveries("north")).isEmpty();
    }
  }

  @Test
  void theListOfErasuresRemovesItFromARestoredBackup(@TempDir Path folder) {
    ListErasures.Answer list;
    try (var shop = filled(new Shop(Location.memory()))) {
      new OfflineMaintenance(Location.folder(folder))
          .importFrom(new ByteArrayInputStream(shop.export()), ProgressListener.NONE);
      remove(shop, "north");
      list = shop.docket.call(new ListErasures(ADMIN));
    }
    try (var restored = new Shop(Location.folder(folder))) {
      restored.docket.repeatErasures(
          list, result -> {}, (erasure, problem) -> fail(problem.message()));

      assertRefused(restored);
      assertThat(restored.tablesWith(SUBJECT)).isEmpty();
    }
  }

  @Test
  void aPayloadThatIsBlankedWithNoRemovalOrPutBackAfterOneIsFound() {
    try (var shop = filled(new Shop(Location.memory()))) {
      List<LogEntry> before = entries(shop);
      remove(shop, "north");
      List<LogEntry> after = entries(shop);
      LogEntry south = first(before, "south");
      LogEntry north = first(before, "north");

      for (LogEntry forged : List.of(south.removed(), north)) {
        assertThat(findings(after, forged))
            .extracting(Finding::kind, Finding::position)
            .containsExactly(tuple(Finding.Kind.ERASURE, forged.position()));
      }
    }
  }

  private static LogEntry first(List<LogEntry> log, String tenant) {
    return log.stream()
        .filter(entry -> entry.tenant().equals(tenant) && entry.type().equals("action.seed"))
        .findFirst()
        .orElseThrow();
  }

  private static List<Finding> findings(List<LogEntry> log, LogEntry forged) {
    try (var check = new LogChecker(null)) {
      return check
          .firstFinding(
              () ->
                  log.forEach(
                      entry ->
                          check.accept(entry.position() == forged.position() ? forged : entry, 0)))
          .stream()
          .toList();
    }
  }

  private static List<LogEntry> entries(Shop shop) {
    List<LogEntry> entries = new ArrayList<>();
    ExportReader.read(
        new ByteArrayInputStream(shop.export()), null, (entry, events) -> entries.add(entry));
    return entries;
  }

  private static void remove(Shop shop, String tenant) {
    Job started = shop.docket.call(new StartRemoval(ADMIN, tenant));
    Job ended =
        Polling.await(
            () -> shop.docket.call(new GetJob(ADMIN, started.jobId())),
            job -> job.state() != Job.State.RUNNING);
    assertThat(ended.error()).isNull();
  }

  private static void assertRefused(Shop shop) {
    for (Request<?> request :
        List.of(
            new ExecuteActions(NORTH, ActionRequest.of(customer("create", "z", "name", "Z"))),
            new RunQuery(NORTH, QueryRequest.of("s.customer", "list")),
            new ReadDomainEvents(NORTH, null, 10))) {
      assertThatThrownBy(() -> shop.docket.call(request))
          .isInstanceOfSatisfying(
              RefusedException.class,
              refused -> assertThat(refused.problem().code()).isEqualTo("ACCESS_DENIED"))
          .hasMessageContaining("has been removed");
    }
    assertThat(shop.docket.call(new ListTenants(ADMIN)).tenants())
        .extracting(ListTenants.Entry::tenant)
        .containsExactly("south");
  }
}
