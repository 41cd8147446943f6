package dev.docket.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Times are milliseconds of the database's clock. */
class LeasePolicyTest {
  private static final long NEVER = -1;
  private static final LongUnaryOperator RENEWING = now -> now;

  private Node holder = node("http://a");
  private Node self = node("http://b");
  private LeasePolicy policy = new LeasePolicy(OptionalInt.empty());

  @Test
  void aHolderThatRenewsKeepsItsLease() {
    assertThat(takenAt(0, RENEWING)).isEqualTo(NEVER);
  }

  @Test
  void aSilentHoldersLeaseIsTakenWhenItsTimeIsUp() {
    assertThat(takenAt(0, now -> Math.min(now, 5_000))).isEqualTo(6_500);
  }

  @Test
  void aNodeThatStartsTakesADeadHoldersLeaseAtOnce() {
    assertThat(takenAt(9_000, now -> 0)).isEqualTo(9_000);
  }

  @Test
  void afterAnOutageThatBothMetTheHolderHasTimeToRenew() {
    policy.observe(Instant.ofEpochMilli(0));
    assertThat(takenAt(9_000, now -> now < 10_000 ? 0 : now)).isEqualTo(NEVER);
  }

  @Test
  void aHolderThatDoesNotReturnFromAnOutageIsReplaced() {
    policy.observe(Instant.ofEpochMilli(0));
    assertThat(takenAt(9_000, now -> 0)).isEqualTo(10_500);
  }

  @Test
  void aClockThatIsSetBackKeepsNoDeadHolderAlive() {
    assertThat(takenAt(0, now -> 3_600_000)).isZero();
  }

  @Test
  void aLeaseThatIsGivenUpIsTakenAtOnceButOnlyByANodeWithAnAddress() {
    holder = holder.withAddress(null);
    assertThat(takenAt(0, RENEWING)).isZero();
    self = self.withAddress(null);
    assertThat(takenAt(0, RENEWING)).isEqualTo(NEVER);
  }

  @Test
  void theLeaseGoesToANodeThatCanDoAllOfTheHoldersWorkAndMore() {
    self = self.withDelivery(true);
    assertThat(takenAt(0, RENEWING)).isZero();
    holder = holder.withAdapters(Set.of("policy own@1"));
    assertThat(takenAt(0, RENEWING)).isEqualTo(NEVER);
  }

  @Test
  void theLeasesOfSeveralLogsAreSpreadOverSteadyNodes() {
    policy = new LeasePolicy(OptionalInt.of(1));
    assertThat(takenAt(0, RENEWING)).isEqualTo(10_000);
    policy = new LeasePolicy(OptionalInt.of(2));
    assertThat(takenAt(0, RENEWING)).isEqualTo(NEVER);
  }

  @Test
  void aNodeThatLosesItsTurnToAnotherTakesItAgainOnlyOnceTheNodesHaveChanged() {
    policy = new LeasePolicy(OptionalInt.of(1));
    assertThat(takenAt(0, RENEWING)).isEqualTo(10_000);
    assertThat(takenAt(10_250, RENEWING)).isEqualTo(NEVER);
    holder = node("http://a");
    assertThat(takenAt(70_250, RENEWING)).isEqualTo(70_250);
  }

  @Test
  void aNodeThatWasOutOfTouchTakesItsTurnAgain() {
    policy = new LeasePolicy(OptionalInt.of(1));
    assertThat(takenAt(0, RENEWING)).isEqualTo(10_000);
    assertThat(takenAt(20_000, RENEWING)).isEqualTo(30_000);
  }

  /** Beats for a minute, with the holder's last heartbeat as a function of the time. */
  private long takenAt(long start, LongUnaryOperator holderSeen) {
    return LongStream.iterate(start, ms -> ms < start + 60_000, ms -> ms + 250)
        .filter(
            ms -> {
              Instant now = Instant.ofEpochMilli(ms);
              Instant seen = Instant.ofEpochMilli(holderSeen.applyAsLong(ms));
              policy.observe(now);
              var beats =
                  List.of(new Roster.Heartbeat(holder, seen), new Roster.Heartbeat(self, now));
              return policy.shouldTake(new Roster(now, holder.id(), beats), self);
            })
        .findFirst()
        .orElse(NEVER);
  }

  private static Node node(String address) {
    return new Node(UUID.randomUUID(), 2, "", URI.create(address), false, Set.of());
  }
}
