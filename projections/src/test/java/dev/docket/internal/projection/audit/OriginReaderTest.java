package dev.docket.internal.projection.audit;

import static dev.docket.testing.projection.Pantry.ANN;
import static dev.docket.testing.projection.Pantry.AUDITOR;
import static dev.docket.testing.projection.Pantry.BOB;
import static dev.docket.testing.projection.Pantry.jar;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.GetOrigins;
import dev.docket.action.GetOrigins.Origin;
import dev.docket.identity.Actor;
import dev.docket.testing.projection.Pantry;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class OriginReaderTest {
  @AutoClose private final Pantry pantry = new Pantry();

  private final OriginReader reader = new OriginReader(pantry.store);

  @Test
  void tellsWhichFileCreatedEachUsedIdEvenAfterADelete() {
    load("same", "ids:cells");
    load("edited", "ids:other");
    load("unnamed", null);
    pantry.send(ActionCommand.of("pantry.jar.delete", "same", Map.of()));

    assertThat(origins(ANN, "same", "edited", "unnamed", "a", "unused", ""))
        .isEqualTo(
            Map.of(
                "same",
                Origin.THIS_FILE,
                "edited",
                Origin.ELSEWHERE,
                "unnamed",
                Origin.UNNAMED_FILE,
                "a",
                Origin.ELSEWHERE));
  }

  @Test
  void anotherActorLearnsNothingAboutAFilesCells() {
    load("same", "ids:cells");
    load("edited", "ids:other");

    assertThat(origins(BOB, "same", "edited"))
        .isEqualTo(Map.of("same", Origin.SAME_IDS, "edited", Origin.SAME_IDS));
  }

  @Test
  void isForThoseWhoMayCreateTheEntity() {
    assertThatThrownBy(() -> origins(AUDITOR, "a")).hasMessageContaining("may create pantry.jar");
  }

  private void load(String id, String file) {
    pantry.send(
        ANN,
        ActionRequest.of(jar(id))
            .withSource(GetOrigins.LOAD)
            .withLineage(new ActionRequest.Lineage(null, file)));
  }

  private Map<String, Origin> origins(Actor actor, String... ids) {
    return reader.read(new GetOrigins(actor, "pantry.jar", List.of(ids), "ids:cells")).origins();
  }
}
