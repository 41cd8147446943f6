package dev.docket.internal.delivery;

import static dev.docket.internal.delivery.DeliveryFixture.job;
import static dev.docket.testing.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRecord;
import dev.docket.action.RecordExplanation;
import dev.docket.delivery.Targets;
import dev.docket.effect.DomainEvent;
import dev.docket.effect.ReadBroadcasts;
import dev.docket.identity.Actor;
import dev.docket.internal.delivery.subscription.DomainEventSource;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.outbox.OutboxModel;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import dev.docket.port.Delivery;
import dev.docket.port.Outcome;
import dev.docket.subscription.DomainEventTypes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Delivery in the background, and on two nodes. */
class OutboxDispatcherTest {
  @Test
  void aTargetThatHangsIsHeldToItsShareAndHoldsUpNoOther() {
    var release = new Semaphore(0);
    try (var fixture =
        new DeliveryFixture(
                Location.memory(),
                new Targets(Map.of("other.concurrency", "2", "other.timeout.ms", "600000")))
            .deploy(DeliveryFixture.PROGRAM)) {
      fixture.receiver.answer(
          delivery -> {
            if (delivery.target().name().equals("other")) {
              release.acquireUninterruptibly();
            }
            return Outcome.delivered();
          });
      fixture.docket.startDelivery();
      IntStream.range(0, 20).forEach(n -> fixture.start("tell", "slow" + n));
      fixture.start("ask", "quick");
      await(() -> fixture.field("quick", "note").equals("done") && release.getQueueLength() >= 2);
      assertThat(fixture.received()).hasSize(3);
      release.release(20);
      await(() -> fixture.list("delivered").size() == 21);
    }
  }

  @Test
  void deliveryStartsAgainAfterItWasStopped() {
    try (var fixture = new DeliveryFixture(Location.memory()).deploy(DeliveryFixture.PROGRAM)) {
      for (int round = 0; round < 3; round++) {
        String id = "j" + round;
        fixture.docket.stopDelivery();
        fixture.start("ask", id);
        assertThat(fixture.received()).hasSize(round);
        fixture.docket.startDelivery();
        await(() -> fixture.field(id, "note").equals("done"));
      }
      fixture.docket.stopDelivery();
      fixture.start("ask", "byHand");
      fixture.docket.deliverDue();
      assertThat(fixture.field("byHand", "note")).isEqualTo("done");
    }
  }

  @Test
  void anAttemptIsInterruptedAtItsTimeOut() {
    try (var fixture =
        new DeliveryFixture(Location.memory(), new Targets(Map.of("other.timeoutMs", "50")))
            .deploy(DeliveryFixture.PROGRAM)) {
      fixture.receiver.answer(
          delivery -> {
            while (!Thread.currentThread().isInterrupted()) {
              LockSupport.park();
            }
            return Outcome.passing("LATE", "");
          });
      ActionRecord record = fixture.start("tell", "j");
      fixture.pass(Duration.ZERO);
      assertThat(fixture.effect(record).error().code()).isEqualTo("TIMEOUT");
    }
  }

  @Test
  void twoNodesDeliverEachEffectOnceAndHonourEachOthersConditions() {
    Location shared = Location.url(TestDatabases.postgresUrl());
    try (var one = new DeliveryFixture(shared).deploy(DeliveryFixture.PROGRAM);
        var two = new DeliveryFixture(shared)) {
      two.commit(job("create", "warm"));
      ActionRecord timer = one.start("arm", "timer");
      two.commit(job("update", "timer", "state", "closed"));
      assertThat(one.effect(timer).status()).isEqualTo("cancelled");

      IntStream.range(0, 40)
          .forEach(n -> one.commit(job("create", "j" + n, "note", "ready"), job("picky", "j" + n)));
      CompletableFuture<?> other = CompletableFuture.runAsync(two.docket::deliverDue);
      one.docket.deliverDue();
      other.join();

      assertThat(
              Stream.concat(one.received().stream(), two.received().stream())
                  .map(Delivery::effectId))
          .hasSize(40)
          .doesNotHaveDuplicates();
      assertThat(IntStream.range(0, 40).mapToObj(n -> two.field("j" + n, "ticks")))
          .containsOnly("1");

      two.docket.startDelivery();
      one.start("ask", "foreign");
      await(() -> one.field("foreign", "note").equals("done"));
    }
  }

  @Test
  void aLeaseHoldsAcrossNodesAndARebuildUntilItRunsOut() {
    Location shared = Location.url(TestDatabases.postgresUrl());
    var release = new Semaphore(0);
    try (var frozen = new DeliveryFixture(shared).deploy(DeliveryFixture.PROGRAM);
        var healthy = new DeliveryFixture(shared)) {
      frozen.receiver.answer(
          delivery -> {
            release.acquireUninterruptibly();
            return Outcome.permanent("STALE", "");
          });
      ActionRecord record = frozen.start("ask", "j");
      CompletableFuture<?> stuck = CompletableFuture.runAsync(frozen.docket::deliverDue);
      await(release::hasQueuedThreads);
      healthy
          .docket
          .engine()
          .rebuilder()
          .rebuild(List.of(OutboxModel.MODEL), ProgressListener.NONE);

      healthy.pass(Duration.ofSeconds(19));
      assertThat(healthy.received()).isEmpty();
      healthy.pass(Duration.ofSeconds(1));
      release.release();
      stuck.join();

      assertThat(frozen.effect(record).attempts())
          .extracting(RecordExplanation.Delivery::outcome)
          .containsExactly("interrupted", "delivered");
      assertThat(frozen.field("j", "note")).isEqualTo("done");
    }
  }

  @Test
  void aBroadcastFromOneNodeWakesAListenerOnAnother() throws Exception {
    Location shared = Location.url(TestDatabases.postgresUrl());
    try (var one = new DeliveryFixture(shared).deploy(DeliveryFixture.PROGRAM);
        var two = new DeliveryFixture(shared)) {
      var woken = new CountDownLatch(1);
      two.docket.logs().main().broadcaster().addListener(two.as("clerk"), woken::countDown);
      one.commit(job("create", "j"), job("announce", "j", "word", "hello"));
      one.pass(Duration.ZERO);
      assertThat(woken.await(30, TimeUnit.SECONDS)).isTrue();
      assertThat(two.docket.call(new ReadBroadcasts(two.as("clerk"), 0L, null)).broadcasts())
          .hasSize(1);
      assertThat(
              two.docket
                  .call(new ReadBroadcasts(Actor.of("not the requester", "t", "clerk"), 0L, null))
                  .broadcasts())
          .isEmpty();
    }
  }

  @Test
  void aStreamOfDomainEventsResumesBetweenTwoOfOneJournal() throws Exception {
    try (var fixture = new DeliveryFixture(Location.memory()).deploy(DeliveryFixture.PROGRAM)) {
      var source = new DomainEventSource(fixture.docket.logs().followed(), DomainEventTypes.of());
      fixture.commit(job("create", "j"), job("announce", "j", "word", "one"));
      var first = source.openStream(null).nextAvailable();
      var resumed = source.openStream(first.trackingToken());
      var fromNow = source.openStream(source.createHeadToken());

      assertThat(((DomainEvent) first.getPayload()).name()).isEqualTo("First");
      assertThat(((DomainEvent) resumed.nextAvailable().getPayload()).name()).isEqualTo("Second");
      assertThat(List.of(resumed.hasNextAvailable(), fromNow.hasNextAvailable()))
          .containsOnly(false);
      fixture.commit(job("announce", "j", "word", "two"));
      assertThat(((DomainEvent) fromNow.nextAvailable().getPayload()).payload().text("word"))
          .isEqualTo("two");
    }
  }
}
