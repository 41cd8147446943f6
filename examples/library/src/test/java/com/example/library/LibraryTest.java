package com.example.library;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.example.lending.Book;
import dev.docket.action.ActionRecord;
import dev.docket.identity.Actor;
import dev.docket.test.DocketTest;
import java.time.Duration;
import org.axonframework.eventsourcing.eventstore.EventStore;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;

@SpringBootTest
@DocketTest(shared = true)
class LibraryTest {
  private static final Actor LIN = Actor.of("lin", "city", "librarian");

  @Autowired FrontDesk desk;
  @Autowired EventStore ownEvents;

  @Test
  void aLoanThatDocketCommitsStampsTheServicesOwnAggregate() {
    desk.shelve(LIN, "b1", "Emma");

    ActionRecord loan = desk.lend(LIN, "b1", "card-7");

    assertThat(desk.books(LIN)).extracting(Book.ListRow::state).containsExactly(Book.State.LENT);
    await().atMost(Duration.ofSeconds(30)).until(() -> ownEvents.readEvents("card-7").hasNext());
    assertThat(ownEvents.readEvents("card-7").next().getPayload())
        .isEqualTo(new RewardCard.Stamped("card-7", loan.recordId()));
  }

  @Test
  void aRefusalComesBackAsARecord() {
    Actor elsewhere = Actor.of("lin", "village", "librarian");
    desk.shelve(elsewhere, "b1", "Kim");
    desk.lend(elsewhere, "b1", "card-8");

    assertThat(desk.lend(elsewhere, "b1", "card-9").error().code()).isEqualTo("INVALID_TRANSITION");
  }
}
