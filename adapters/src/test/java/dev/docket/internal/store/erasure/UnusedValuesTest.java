package dev.docket.internal.store.erasure;

import static dev.docket.internal.store.erasure.Shop.NORTH;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ExplainRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.audit.ReplayRecords;
import dev.docket.audit.ReplayReport;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Only a decision that used an erased value counts as erased. */
class UnusedValuesTest {
  @AutoClose private final Flats flats = new Flats();

  @Test
  void aDecisionThatOnlyLoadedThemExplainsAndReplaysAsBefore() {
    flats.commit("ticket.create k {'lease': 'la', 'text': 'a~text'}");
    List<String> records =
        send("lease.reopen la {}", "lease.move la {}", "ticket.update k {'rank': 1}");
    List<RecordExplanation> before = records.stream().map(this::explain).toList();

    flats.commit("person.erase a {}");

    assertThat(records.stream().map(this::explain)).isEqualTo(before);
    assertThat(replay(records).identical()).isEqualTo(3);
    // The two creates that brought the values, and the erase.
    assertThat(replay(null))
        .extracting(ReplayReport::erased, ReplayReport::divergedCount)
        .containsExactly(3L, 0L);
    assertThat(flats.shop.tables().get("log")).doesNotContain("Ann", "a~text");
    flats.shop.assertVerifies();
  }

  @Test
  void oneThatUsedThemCountsAsErasedEvenIfItsOutcomeWouldBeTheSame() {
    flats.commit("ticket.create k {'lease': 'la', 'text': 'z'}");
    flats.commit("ticket.create j {'lease': 'la', 'text': 'y'}");
    List<String> records =
        send(
            "lease.greet la {}",
            "lease.measure la {}",
            "person.first a {}",
            "person.update a {'town': 'Bath'}");

    flats.commit("person.erase a {}");

    assertThat(records.stream().map(record -> explain(record).replay())).containsOnly("erased");
    assertThat(replay(null).diverged()).isEmpty();
  }

  private List<String> send(String... commands) {
    return Stream.of(commands).map(command -> flats.send(NORTH, command).recordId()).toList();
  }

  private RecordExplanation explain(String record) {
    return flats.shop.docket.call(new ExplainRecord(NORTH, record));
  }

  private ReplayReport replay(List<String> records) {
    return flats.shop.docket.call(new ReplayRecords(NORTH, records, null));
  }
}
