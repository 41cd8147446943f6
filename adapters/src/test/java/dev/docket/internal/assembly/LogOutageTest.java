package dev.docket.internal.assembly;

import static dev.docket.internal.assembly.Pads.create;
import static dev.docket.internal.assembly.Pads.texts;
import static dev.docket.testing.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.discovery.GetManifest;
import dev.docket.error.StartupException;
import dev.docket.internal.log.LogMark;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.VerifyLog;
import dev.docket.runtime.DocketSettings;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import org.junit.jupiter.api.Test;

class LogOutageTest {

  private final String main = TestDatabases.postgresUrl();
  private final String east = TestDatabases.postgresUrl();
  private final DocketSettings settings =
      DocketSettings.of(Location.url(main)).withLog("east", Location.url(east));

  private static void assertUnavailable(Runnable request, String log) {
    assertThatThrownBy(request::run).hasMessageContaining("The log " + log + " is unavailable");
  }

  @Test
  void aLogThatGoesDownStopsOnlyTheTenantsThatItMayHold() {
    var meters = new SimpleMeterRegistry();
    try (var docket = Pads.start(settings.with(meters))) {
      List.of("on-main", "on-east", "more").forEach(tenant -> docket.call(create(tenant, "a")));

      docket.logs().get("east").tenants().admit("unlisted");
      TestDatabases.setReachable(east, false);
      await(() -> !docket.health().logs().get("east").store());
      docket.startDelivery();

      assertThat(docket.health().ok()).isTrue();
      assertThat(meters.get("docket.healthy").tag("log", "east").gauge().value()).isZero();
      assertThat(meters.get("docket.healthy").tag("log", "main").gauge().value()).isOne();
      assertUnavailable(() -> texts(docket, "on-east"), "east");
      assertUnavailable(() -> docket.call(VerifyLog.by(Pads.ADMIN)), "east");
      assertThat(docket.call(create("on-main", "b")).error()).isNull();
      assertThat(docket.call(create("new", "a")).error()).isNull();
      assertThat(Pads.placements(docket)).containsEntry("new", "main");
      assertThat(docket.logs().open())
          .allMatch(log -> log.engine().lease().orElseThrow().self().delivers());

      rewindMain(docket);
      assertUnavailable(() -> docket.call(create("unlisted", "a")), "east");

      TestDatabases.setReachable(east, true);
      await(() -> docket.submit(Pads.list("unlisted")).handle((rows, no) -> no == null).join());
      assertThat(docket.directory().logOf("unlisted")).isEqualTo("east");
    }
  }

  /** Makes the node believe that main has lost commits. */
  private static void rewindMain(DocketAssembly docket) {
    var store = docket.logs().main().engine().store();
    LogTail tail = store.tail();
    store.read(snapshot -> tail.observe(tail.state(), LogMark.ORIGIN, snapshot.log()));
  }

  @Test
  void aNodeStartsWithoutMainAndOpensItLater() {
    try (var docket = Pads.start(settings)) {
      List.of("on-main", "on-east").forEach(tenant -> docket.call(create(tenant, "a")));
    }
    TestDatabases.setReachable(main, false);

    try (var docket = Pads.start(settings)) {
      docket.call(create("on-east", "b"));
      assertThat(texts(docket, "on-east")).containsExactlyInAnyOrder("a", "b");
      assertThat(docket.call(new GetManifest(Pads.writer("new"))).generation()).isOne();
      assertUnavailable(() -> texts(docket, "on-main"), "main");
      assertUnavailable(() -> docket.call(create("new", "a")), "main");

      TestDatabases.setReachable(main, true);
      await(() -> docket.health().logs().get("main").ok());
      assertThat(texts(docket, "on-main")).containsExactly("a");
    }
  }

  @Test
  void aLogThatHasNeverAnsweredStopsTheStart() {
    TestDatabases.setReachable(east, false);

    assertThatThrownBy(() -> DocketAssembly.start(settings))
        .isInstanceOf(StartupException.class)
        .hasMessageStartingWith("The log east: Cannot open");
  }
}
