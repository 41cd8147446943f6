package dev.docket.internal.node;

import static dev.docket.internal.node.TestNode.LISTENING;
import static dev.docket.internal.node.TestNode.creating;
import static dev.docket.testing.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRecord;
import dev.docket.action.Status;
import dev.docket.identity.Actor;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TakeoverTest {
  private final Location location = Location.url(TestDatabases.postgresUrl());
  private final Actor clerk = TestNode.newClerk();

  @Test
  void aHolderThatStopsHandsOverAndAnswersWhatItWasSent() {
    try (var first = new TestNode(location, LISTENING);
        var second = new TestNode(location, LISTENING)) {
      second.leaveLeaseTo(first);
      List<CompletableFuture<ActionRecord>> answers =
          IntStream.range(0, 50)
              .mapToObj(n -> second.docket.submit(creating(clerk, "note " + n)))
              .toList();

      first.docket.close();

      Roster roster = second.lease().renew();
      assertThat(roster.holder()).contains(second.lease().self());
      assertThat(roster.heartbeats()).hasSize(1);
      assertThat(answers).allMatch(answer -> answer.join().status() == Status.COMMITTED);
      assertThat(second.titles(clerk)).hasSize(50).doesNotHaveDuplicates();
    }
  }

  @Test
  void aHolderWhoseWriterHasStoppedGivesTheLeaseUp() {
    try (var first = new TestNode(location, LISTENING);
        var second = new TestNode(location, LISTENING)) {
      second.leaveLeaseTo(first);
      first.docket.engine().sequencer().close();
      await(second.lease()::isHeld);
      first.awaitForwardingTo(second);
      assertThat(first.create(clerk, "forwarded").status()).isEqualTo(Status.COMMITTED);
    }
  }

  @Test
  void aHolderThatFreezesWithTheHeadLockedIsReplacedAndOnThawingRepeatsNothing() {
    // Every batch seems to follow a pause, and so locks the head before it is decided.
    var seconds = new AtomicLong(Instant.now().getEpochSecond());
    Clock leaping =
        ((InstantSource) () -> Instant.ofEpochSecond(seconds.addAndGet(2)))
            .withZone(ZoneOffset.UTC);
    try (var first = new TestNode(location, all -> all.with(LISTENING).withClock(leaping));
        var second = new TestNode(location, LISTENING)) {
      second.leaveLeaseTo(first);
      CompletableFuture<Void> frozen = first.connections.freezeAtNextCommit();
      CompletableFuture<ActionRecord> inBatch = second.docket.submit(creating(clerk, "in batch"));
      frozen.join();
      CompletableFuture<ActionRecord> queued = second.docket.submit(creating(clerk, "queued"));
      CompletableFuture<ActionRecord> own = first.docket.submit(creating(clerk, "its own"));

      assertThat(inBatch.join().status()).isEqualTo(Status.COMMITTED);
      assertThat(queued.join().status()).isEqualTo(Status.COMMITTED);
      await(second.lease()::isHeld);
      assertThat(first.lease().isHeld()).isFalse();

      first.connections.thaw();
      assertThat(own.join().status()).isEqualTo(Status.COMMITTED);
      first.awaitForwardingTo(second);
      assertThat(first.titles(clerk)).containsExactlyInAnyOrder("in batch", "queued", "its own");
    }
  }
}
