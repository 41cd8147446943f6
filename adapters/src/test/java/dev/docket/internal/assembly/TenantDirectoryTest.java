package dev.docket.internal.assembly;

import static dev.docket.internal.assembly.Pads.create;
import static dev.docket.internal.assembly.Pads.placements;
import static dev.docket.internal.assembly.Pads.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.docket.action.ExecuteActions;
import dev.docket.discovery.GetManifest;
import dev.docket.error.Problem;
import dev.docket.fixtures.scenario.SettableClock;
import dev.docket.identity.Actor;
import dev.docket.internal.projection.tenancy.DirectoryReader;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.internal.tenancy.TenantNotHeld;
import dev.docket.internal.tenancy.TenantScope;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.ListTenants;
import dev.docket.query.QueryRecord;
import dev.docket.query.WatchQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TenantDirectoryTest {

  private static DocketSettings twoLogs(DatabaseVendor vendor) {
    return DocketSettings.of(TestDatabases.create(vendor))
        .withLog("east", TestDatabases.create(vendor));
  }

  @Test
  void oneLogListsItsTenantsAndWritesNothingForThem() {
    try (var docket = Pads.start(DocketSettings.of(Location.memory()))) {
      docket.call(create("acme", "a"));
      texts(docket, "reader");

      assertThat(placements(docket)).containsOnly(entry("acme", "main"));
      assertThat(docket.logs().main().tenants().read(DirectoryReader::placements)).isEmpty();
      assertThatThrownBy(() -> docket.call(new ListTenants(Pads.writer("acme"))))
          .hasMessageContaining("admin");
    }
  }

  @ParameterizedTest
  @EnumSource
  void tenantsStayInMainWhenALogIsAddedAndNewOnesFillTheOther(
      DatabaseVendor vendor, @TempDir Path folder) {
    var one = DocketSettings.of(TestDatabases.reopenable(vendor, folder.resolve("main")));
    var two = one.withLog("east", TestDatabases.reopenable(vendor, folder.resolve("east")));
    try (var docket = Pads.start(one)) {
      docket.call(create("old/1", "kept"));
      var refused = new ExecuteActions(Actor.of("nobody", "refused"), create("x", "x").request());
      assertThat(docket.call(refused).error()).isNotNull();
    }
    try (var docket = Pads.start(two)) {
      List.of("a", "b", "c", "d").forEach(tenant -> docket.call(create(tenant, tenant)));
      docket.call(new GetManifest(Pads.writer("browser")));
    }

    try (var docket = Pads.start(two)) {
      assertThat(placements(docket))
          .isEqualTo(
              Map.of(
                  "old/1", "main", "refused", "main", "a", "east", "b", "east", "c", "main", "d",
                  "east"));
      assertThat(texts(docket, "old/1")).containsExactly("kept");
      assertThat(texts(docket, "d")).containsExactly("d");
      assertThat(docket.logs().get("east").tenants().withEvents())
          .containsExactlyInAnyOrder("a", "b", "d");
    }
  }

  @Test
  void nodesThatStartAndPlaceTogetherAgree() {
    DocketSettings settings = twoLogs(DatabaseVendor.POSTGRESQL);
    var starting = CompletableFuture.supplyAsync(() -> DocketAssembly.start(settings));
    try (var first = DocketAssembly.start(settings);
        var second = starting.join()) {
      first.deployFile(Pads.PROGRAM);
      List<String> tenants = IntStream.range(0, 10).mapToObj(i -> "t" + i).toList();

      var other =
          CompletableFuture.runAsync(() -> tenants.forEach(each -> second.call(create(each, "2"))));
      tenants.forEach(each -> first.call(create(each, "1")));
      other.join();

      assertThat(Collections.frequency(placements(first).values(), "east")).isEqualTo(5);
      tenants.forEach(each -> assertThat(texts(second, each)).containsExactlyInAnyOrder("1", "2"));
    }
  }

  @Test
  void aWatchFromBeforeTheFirstWriteSeesIt() {
    try (var docket = Pads.start(twoLogs(DatabaseVendor.H2))) {
      docket.call(create("first", "on main"));
      var seen = new CompletableFuture<QueryRecord>();
      var ended = new CompletableFuture<Problem>();
      docket
          .call(new WatchQuery(Pads.writer("late"), Pads.list("late").request()))
          .subscription()
          .start(
              new WatchQuery.Listener() {
                @Override
                public CompletableFuture<?> onAnswer(QueryRecord answer) {
                  seen.complete(answer);
                  return seen;
                }

                @Override
                public void onEnd(Problem problem) {
                  ended.complete(problem);
                }
              });

      docket.call(create("late", "on east"));
      assertThat(seen.join().total()).isOne();

      Pads.setHeld(docket.logs().get("east"), "late", false);
      assertThat(ended.join().retryable()).isTrue();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aLogRefusesWhomItDoesNotHoldAndTheRouterFollows(DatabaseVendor vendor) {
    try (var docket = Pads.start(twoLogs(vendor))) {
      LogAssembly main = docket.logs().main();
      LogAssembly east = docket.logs().get("east");
      docket.call(create("acme", "on main"));
      assertThat(texts(docket, "acme")).containsExactly("on main");
      assertThatThrownBy(() -> east.call(create("acme", "stray"))).matches(TenantNotHeld::is);

      Pads.setHeld(main, "acme", false);
      assertThatThrownBy(() -> TenantScope.during("acme", () -> texts(main, "acme")))
          .matches(TenantNotHeld::is);
      var write = docket.submit(create("acme", "on east"));
      var read = CompletableFuture.supplyAsync(() -> texts(docket, "acme"));
      main.tenants().admit("acme");
      Pads.setHeld(east, "acme", true);

      assertThat(write.join().error()).isNull();
      assertThat(read.join()).doesNotContain("on main");
      assertThat(texts(east, "acme")).containsExactly("on east");
    }
  }

  @Test
  void aNewLogFiresSchedulesFromWhenItWasAdded(@TempDir Path folder) {
    var clock = new SettableClock(Instant.parse("2026-01-01T12:00:00Z"));
    var one = DocketSettings.of(Location.folder(folder)).withClock(clock);
    try (var docket = DocketAssembly.start(one)) {
      docket.deployFile(
          ProgramSource.ofText(
              "fees.yaml",
              """
              blueprint: fees
              roles: [writer]
              modules:
                desk:
                  schedules:
                    charge: {cron: "0 0 1 * *", action: pad.charge, missed: all}
                  entities:
                    pad:
                      facets:
                        identity:
                          fields: {text: {type: string}}
                          actions:
                            create: {roles: [writer]}
                            charge: {roles: ["docket:system"], set: {text: "self.text + '$'"}}
                      projections:
                        list: {roles: [writer], fields: [text]}
              """));
    }
    clock.set(Instant.parse("2026-06-15T12:00:00Z"));

    try (var docket = DocketAssembly.start(one.withLog("east", Location.memory()))) {
      docket.directory().place("acme", "east");
      docket.call(create("acme", "a"));
      clock.set(Instant.parse("2026-07-02T12:00:00Z"));
      docket.deliverDue();

      assertThat(texts(docket, "acme")).containsExactly("a$");
    }
  }

  @Test
  void aPlacingThatWasCutShortIsFinished() {
    try (var docket = Pads.start(twoLogs(DatabaseVendor.H2))) {
      docket.logs().main().tenants().place("acme", List.of("east")).join();

      docket.call(create("acme", "a"));

      assertThat(texts(docket.logs().get("east"), "acme")).containsExactly("a");
    }
  }

  @Test
  void aStartListsTheTenantsThatARestoredMainLacks(@TempDir Path folder) {
    var settings =
        DocketSettings.of(Location.folder(folder.resolve("main")))
            .withLog("east", Location.folder(folder.resolve("east")));
    try (var docket = Pads.start(settings)) {
      LogAssembly east = docket.logs().get("east");
      east.tenants().admit("acme");
      east.call(create("acme", "kept"));
    }

    try (var docket = DocketAssembly.start(settings)) {
      assertThat(docket.logs().main().tenants().read(DirectoryReader::placements))
          .containsOnly(entry("acme", "east"));
      assertThat(texts(docket, "acme")).containsExactly("kept");
    }
  }

  @Test
  void aNodeFromBeforeALogWasAddedServesMainAndRefusesTheRest() {
    DocketSettings two = twoLogs(DatabaseVendor.POSTGRESQL);
    try (var old = Pads.start(two.withLogs(Map.of()));
        var added = Pads.start(two)) {
      added.directory().place("acme", "east");

      assertThat(old.call(create("local", "a")).error()).isNull();
      assertThatThrownBy(() -> old.call(create("acme", "a")))
          .hasMessageContaining("started without the log east");
      assertThatThrownBy(() -> texts(old, "acme")).hasMessageContaining("without the log east");
      assertThat(placements(added)).containsOnly(entry("acme", "east"), entry("local", "main"));
    }
  }
}
