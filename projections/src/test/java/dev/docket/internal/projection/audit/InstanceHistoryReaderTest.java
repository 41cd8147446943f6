package dev.docket.internal.projection.audit;

import static dev.docket.testing.projection.Pantry.ANN;
import static dev.docket.testing.projection.Pantry.AUDITOR;
import static dev.docket.testing.projection.Pantry.BOB;
import static dev.docket.testing.projection.Pantry.OTHER_AUDITOR;
import static dev.docket.testing.projection.Pantry.fill;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.audit.GetInstanceHistory;
import dev.docket.audit.GetInstanceHistory.Version;
import dev.docket.identity.Roles;
import dev.docket.testing.projection.Pantry;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InstanceHistoryReaderTest {
  @AutoClose private final Pantry pantry = new Pantry();

  private final InstanceHistoryReader reader =
      new InstanceHistoryReader(pantry.store, pantry.store.programs());

  @Test
  void pagesThroughVersionsNewestFirstUnderTodaysNames() {
    String filled = pantry.send(BOB, ActionRequest.of(fill("a", 5)));
    String deleted = pantry.send(ActionCommand.of("pantry.jar.delete", "a", Map.of()));
    pantry.node.deploy(Pantry.RENAMED);

    var first = reader.read(new GetInstanceHistory(AUDITOR, "pantry.pot", "a", null, 2));
    var last = reader.read(new GetInstanceHistory(AUDITOR, "pantry.pot", "a", first.next(), 2));

    assertThat(first.versions())
        .extracting(Version::version, Version::kind, Version::actor, Version::recordId)
        .containsExactly(tuple(3L, "deleted", "ann", deleted), tuple(2L, "changed", "bob", filled));
    assertThat(first.versions().get(1).changes())
        .extracting(change -> change.field() + " " + change.before() + " " + change.after())
        .containsExactly("grams 0 5");
    assertThat(last.versions().get(0).changes())
        .extracting(GetInstanceHistory.Change::field)
        .containsExactlyInAnyOrder("tag", "shelf", "grams");
    assertThat(last.next()).isNull();
  }

  @Test
  void priorValuesFollowFromTheSeedAndTheRequestsEarlierChanges() {
    pantry.send(BOB, ActionRequest.of(List.of(fill("a", 5), fill("a", 7), fill("a", 1))));

    assertThat(reader.read(new GetInstanceHistory(AUDITOR, "pantry.jar", "a", null, 3)).versions())
        .flatExtracting(Version::changes)
        .extracting(change -> change.before() + " " + change.after())
        .containsExactly("12 13", "5 12", "0 5");
  }

  @Test
  void isForTheTenantsAuditorsAlone() {
    assertThatThrownBy(() -> reader.read(new GetInstanceHistory(ANN, "pantry.jar", "a", null, 1)))
        .hasMessageContaining(Roles.AUDITOR);
    assertThatThrownBy(
            () -> reader.read(new GetInstanceHistory(OTHER_AUDITOR, "pantry.jar", "a", null, 1)))
        .hasMessageContaining("never been");
  }
}
