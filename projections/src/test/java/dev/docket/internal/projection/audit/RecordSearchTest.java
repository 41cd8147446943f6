package dev.docket.internal.projection.audit;

import static dev.docket.testing.projection.Pantry.ANN;
import static dev.docket.testing.projection.Pantry.AUDITOR;
import static dev.docket.testing.projection.Pantry.BOB;
import static dev.docket.testing.projection.Pantry.OTHER_AUDITOR;
import static dev.docket.testing.projection.Pantry.fill;
import static dev.docket.testing.projection.Pantry.pour;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.Status;
import dev.docket.audit.GetCausalChain;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.RecordSummary;
import dev.docket.audit.SearchRecords;
import dev.docket.identity.Roles;
import dev.docket.testing.projection.Pantry;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class RecordSearchTest {
  @AutoClose private final Pantry pantry = new Pantry();

  private final RecordSearch search =
      new RecordSearch(
          pantry.store, pantry.store.programs(), pantry.node.asyncModels(), pantry.index);

  @Test
  void findsARecordByWhatItNamedAndByWhatItChangedThroughThen() {
    String filled = pantry.send(BOB, ActionRequest.of(fill("a", 5)));
    String poured = pantry.send(pour("a", "b", 1));
    String denied = pantry.send(pour("a", "b", 50));

    assertThat(ids(RecordFilter.ANY.on("pantry.jar", "b")))
        .containsExactly(denied, poured, pantry.stocked);
    assertThat(ids(RecordFilter.ANY.taking("pantry.jar.content.fill")))
        .containsExactly(poured, filled);
    assertThat(ids(RecordFilter.ANY.by("ann").withStatus(Status.DENIED))).containsExactly(denied);
  }

  @Test
  void aSummaryHasTheFirstCommandsAndTheErrorAndCountsAll() {
    pantry.send(
        Collections.nCopies(RecordSummary.MAX_COMMANDS + 1, fill("a", 101))
            .toArray(ActionCommand[]::new));

    RecordSummary summary =
        search.search(new SearchRecords(AUDITOR, RecordFilter.ANY, null, 1)).records().get(0);
    assertThat(summary.commands())
        .hasSize(RecordSummary.MAX_COMMANDS)
        .containsOnly(new RecordSummary.Sent("pantry.jar.content.fill", "a"));
    assertThat(summary.commandCount()).isEqualTo(RecordSummary.MAX_COMMANDS + 1);
    assertThat(summary.token()).isEqualTo("pantry.jar.content.fill.modest");
  }

  @Test
  void aTimeRangeIncludesItsStartAndExcludesItsEndToTheNanosecond() {
    Instant at = Instant.parse("2026-03-02T09:00:00Z");

    assertThat(ids(RecordFilter.ANY.between(at, at.plusNanos(1)))).containsExactly(pantry.stocked);
    assertThat(ids(RecordFilter.ANY.between(Instant.MIN, at))).isEmpty();
    assertThat(ids(RecordFilter.ANY.between(at.plusNanos(1), Instant.MAX))).isEmpty();
  }

  @Test
  void anUnknownEntityOrCursorIsRefused() {
    assertThatThrownBy(() -> ids(RecordFilter.ANY.on("pantry.tin", "a")))
        .hasMessageContaining("No program has had the entity");
    assertThatThrownBy(() -> search.search(new SearchRecords(AUDITOR, RecordFilter.ANY, "7", 1)))
        .hasMessageContaining("earlier page");
  }

  @Test
  void aLongChainIsCutAndSaysSo() {
    for (int count = 0; count < GetCausalChain.MAX_RECORDS; count++) {
      causedBy(pantry.stocked);
    }
    assertThat(search.chain(new GetCausalChain(AUDITOR, pantry.stocked)).complete()).isTrue();
    causedBy(pantry.stocked);

    GetCausalChain.Chain chain = search.chain(new GetCausalChain(AUDITOR, pantry.stocked));
    assertThat(chain.complete()).isFalse();
    assertThat(chain.links()).hasSize(1 + GetCausalChain.MAX_RECORDS);
  }

  @Test
  void aCycleOfCausesListsEachRecordOnce() {
    String first = causedBy("id-3");
    String second = causedBy(first);
    assertThat(second).isEqualTo("id-3");

    assertThat(search.chain(new GetCausalChain(AUDITOR, first)).links())
        .extracting(GetCausalChain.Link::depth, link -> link.record().recordId())
        .containsExactly(tuple(-1, second), tuple(0, first));
  }

  @Test
  void aRequesterListsTheirOwnRecordsAndCannotAskWhatTheyReached() {
    pantry.send(BOB, ActionRequest.of(fill("a", 5)));
    String denied = pantry.send(pour("a", "b", 50));
    RecordFilter own = RecordFilter.ANY.by("ann");

    assertThat(search.search(new SearchRecords(ANN, own, null, 9)).records())
        .extracting(RecordSummary::recordId)
        .containsExactly(denied, pantry.stocked);
    for (RecordFilter filter :
        List.of(own.by("bob"), own.on("pantry.jar", "b"), own.taking("pantry.jar.content.fill"))) {
      assertThatThrownBy(() -> search.search(new SearchRecords(ANN, filter, null, 9)))
          .hasMessageContaining(Roles.AUDITOR);
    }
  }

  @Test
  void isForTheTenantsAuditorsAlone() {
    assertThatThrownBy(() -> search.search(new SearchRecords(ANN, RecordFilter.ANY, null, 1)))
        .hasMessageContaining(Roles.AUDITOR);
    assertThatThrownBy(() -> search.chain(new GetCausalChain(ANN, pantry.stocked)))
        .hasMessageContaining(Roles.AUDITOR);
    assertThatThrownBy(() -> search.chain(new GetCausalChain(OTHER_AUDITOR, pantry.stocked)))
        .hasMessageContaining("no such record");
    assertThat(search.search(new SearchRecords(OTHER_AUDITOR, RecordFilter.ANY, null, 1)).records())
        .isEmpty();
  }

  private String causedBy(String cause) {
    return pantry.send(
        ANN, ActionRequest.of(fill("a", 1)).withLineage(new ActionRequest.Lineage(null, cause)));
  }

  private List<String> ids(RecordFilter filter) {
    return search.search(new SearchRecords(AUDITOR, filter, null, 50)).records().stream()
        .map(RecordSummary::recordId)
        .toList();
  }
}
