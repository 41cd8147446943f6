package dev.docket.internal.assembly;

import static dev.docket.internal.assembly.Practice.ADMIN;
import static dev.docket.internal.assembly.Practice.STAFF;
import static dev.docket.internal.assembly.Practice.TENANT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.effect.DomainEvent;
import dev.docket.error.RefusedException;
import dev.docket.identity.Roles;
import dev.docket.internal.delivery.subscription.DomainEventSource;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.StartRemoval;
import dev.docket.runtime.DocketSettings;
import dev.docket.subscription.DomainEventTypes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class TenantExportTest {
  @Test
  void aTenantThatHasMovedIsExportedAloneAndWorksInAnEmptyStore(@TempDir Path folder)
      throws InterruptedException {
    try (var practice = Practice.opened(Location.memory(), Map.of("east", Location.memory()))) {
      var work = new PracticeWork(practice, 1);
      work.request(12);
      work.eraseSomeone();
      practice.deploy(2);
      practice.moveTo("east");
      work.request(8);
      practice.deploy(3);
      practice.pass(Duration.ofDays(1));
      Map<String, JsonNode> answers = PracticeAnswers.of(work, practice.docket);

      var export = new ByteArrayOutputStream();
      practice.docket.exportTenant(ADMIN, TENANT, export);

      assertThat(export.toString(UTF_8)).doesNotContain("on main", "on east", ADMIN.tenant());
      Location store = Location.folder(folder);
      assertThat(
              new OfflineMaintenance(store)
                  .importFrom(new ByteArrayInputStream(export.toByteArray()), ProgressListener.NONE)
                  .findings())
          .isEmpty();
      try (var imported = new Practice(store, Map.of())) {
        imported.clock.set(practice.clock.instant());
        imported.docket.deliverDue();

        assertThat(imported.delivered).isEmpty();
        assertThat(PracticeAnswers.of(work, imported.docket)).containsExactlyEntriesOf(answers);
        assertThat(processedEvents(imported)).isNotEmpty().isEqualTo(processedEvents(practice));
        assertThat(imported.addBook(STAFF, "new").position())
            .isGreaterThan(work.sent.get(work.sent.size() - 1).record().position());
        imported.assertVerifies();
      }
    }
  }

  private static List<Object> processedEvents(Practice practice) throws InterruptedException {
    List<Object> events = new ArrayList<>();
    try (var stream =
        new DomainEventSource(practice.docket.logs().followed(), DomainEventTypes.of())
            .openStream(null)) {
      while (stream.hasNextAvailable()) {
        if (stream.nextAvailable().getPayload() instanceof DomainEvent event
            && event.tenant().equals(TENANT)) {
          events.add(Json.text(event));
        }
      }
    }
    return events;
  }

  @Test
  void aRefusedExportWritesNothing() {
    try (var docket = Pads.start(DocketSettings.of(Location.memory()))) {
      docket.call(Pads.create("acme", "a"));
      var out = new ByteArrayOutputStream();

      assertThatThrownBy(() -> docket.exportTenant(ADMIN, "acne", out))
          .hasMessageContaining("no tenant");
      assertThatThrownBy(() -> docket.exportTenant(Pads.writer("acme"), "acme", out))
          .hasMessageContaining(Roles.ADMIN);
      docket.call(new StartRemoval(ADMIN, "acme"));
      assertThatThrownBy(() -> docket.exportTenant(ADMIN, "acme", out))
          .isInstanceOf(RefusedException.class);
      assertThat(out.size()).isZero();
    }
  }
}
