package dev.docket.internal.node;

import static dev.docket.internal.node.TestNode.creating;
import static dev.docket.testing.Polling.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.action.Status;
import dev.docket.admission.Cancellable;
import dev.docket.admission.DeleteCluster;
import dev.docket.api.Request;
import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkRequest;
import dev.docket.bulk.StartBulkJob;
import dev.docket.delivery.Targets;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.internal.node.forwarding.Forwarding;
import dev.docket.internal.store.TestDatabases;
import dev.docket.jdbc.Location;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A holder, and a node with no address, which therefore never takes the lease. */
@Timeout(120)
class ForwardingTest {
  private static Location location;
  private static TestNode holder;
  private static TestNode follower;

  private final Actor clerk = TestNode.newClerk();

  @BeforeAll
  static void start() {
    location = Location.url(TestDatabases.postgresUrl());
    holder = new TestNode(location, TestNode.LISTENING);
    follower = new TestNode(location);
    holder.docket.startDelivery();
    follower.docket.startDelivery();
  }

  @BeforeEach
  void connect() {
    follower.network.refuses = false;
    follower.awaitForwardingTo(holder);
  }

  @AfterAll
  static void stop() {
    Stream.of(follower, holder).filter(node -> node != null).forEach(TestNode::close);
  }

  @Test
  void aCommandIsWrittenByTheHolderCountedWhereItArrivedAndSeenThere() {
    long forwarded = follower.count("docket.forwarded");
    long counted = follower.count("docket.actions");
    var request =
        creating(clerk, "a private title")
            .request()
            .withLineage(new ActionRequest.Lineage("talk-7", null));

    ActionRecord record = follower.docket.call(new ExecuteActions(clerk, request));

    assertThat(record.status()).isEqualTo(Status.COMMITTED);
    assertThat(record.cancelledEffects()).isNull();
    assertThat(record.correlationId()).isEqualTo("talk-7");
    assertThat(follower.titles(clerk)).containsExactly("a private title");
    assertThat(follower.count("docket.forwarded")).isEqualTo(forwarded + 1);
    assertThat(follower.count("docket.actions")).isEqualTo(counted + 1);
    assertThat(holder.count("docket.actions")).isZero();
    assertThat(follower.network.traffic())
        .isNotEmpty()
        .doesNotContain("private", clerk.tenant(), "talk-7", "desk.note");
  }

  @Test
  void manyCommandsAreInFlightAndACallbackMayWaitForAnother() {
    List<CompletableFuture<ActionRecord>> answers =
        IntStream.range(0, 20)
            .mapToObj(
                n ->
                    follower
                        .docket
                        .submit(creating(clerk, "first " + n))
                        .thenApply(first -> follower.create(clerk, "second " + n)))
            .toList();
    answers.forEach(CompletableFuture::join);
    assertThat(follower.titles(clerk)).hasSize(40).doesNotHaveDuplicates();
  }

  @Test
  void aNodeThatClosesStillAnswersTheCommandsThatItHasForwarded() {
    List<CompletableFuture<ActionRecord>> answers;
    try (var closing = new TestNode(location)) {
      closing.awaitForwardingTo(holder);
      answers =
          IntStream.range(0, 20)
              .mapToObj(n -> closing.docket.submit(creating(clerk, "note " + n)))
              .toList();
    }
    assertThat(answers).allMatch(answer -> answer.join().status() == Status.COMMITTED);
  }

  @Test
  void oddRequestsAreRefusedAsTheHolderRefusesThem() {
    Object nested = "leaf";
    for (int depth = 0; depth < 20; depth++) {
      nested = List.of(nested);
    }
    ExecuteActions plain = creating(clerk, "title");
    for (ExecuteActions odd :
        List.of(
            new ExecuteActions(clerk, ActionRequest.of()),
            new ExecuteActions(Actor.system(clerk.tenant()), plain.request()),
            new ExecuteActions(clerk, plain.request().withKey("half \ud800 a pair")),
            new ExecuteActions(
                clerk,
                plain.request().withLineage(new ActionRequest.Lineage("x".repeat(70_000), null))),
            new ExecuteActions(
                clerk,
                ActionRequest.of(
                    ActionCommand.of("desk.note.create", null, Map.of("title", nested)))),
            creating(clerk, "x".repeat(3 << 20)))) {
      Problem direct =
          catchThrowableOfType(RefusedException.class, () -> holder.docket.logs().main().call(odd))
              .problem();
      assertThat(refusal(odd)).isEqualTo(direct);
    }
    assertThat(follower.titles(clerk)).isEmpty();
  }

  @Test
  void aRequestWhoseAnswerIsLostIsAnsweredWithItsOneRecordThoughItHasNoKey() {
    long lost = follower.count("docket.forwarded", "result", "lost");
    follower.network.loseNextReply();

    ActionRecord record = follower.create(clerk, "once");

    assertThat(follower.count("docket.forwarded", "result", "lost")).isEqualTo(lost + 1);
    assertThat(record.status()).isEqualTo(Status.COMMITTED);
    assertThat(record.deduped()).isFalse();
    assertThat(follower.titles(clerk)).containsExactly("once");
  }

  @Test
  void aRequestThatResumesIsNotTriedAgainWhenItsAnswerIsLost() {
    ActionCommand create = ActionCommand.of("desk.note.create", "n1", Map.of("title", "once"));
    var request =
        ActionRequest.of(create, create)
            .withAtomicity(ActionRequest.Atomicity.COMMAND)
            .withKey("key");
    ActionRecord partial = follower.docket.call(new ExecuteActions(clerk, request));
    assertThat(partial.status()).isEqualTo(Status.PARTIAL);
    follower.network.loseNextReply();

    Problem unknown = refusal(new ExecuteActions(clerk, request.resuming()));

    assertThat(unknown.code()).isEqualTo("STORE_UNAVAILABLE");
    assertThat(unknown.message()).contains("may have been applied");
  }

  @Test
  void aJobThatResumesIsNotTriedAgainWhenItsAnswerIsLost() {
    var resuming =
        new BulkRequest(
            "desk.note.identity.announce",
            announcingAll(null).request().payload(),
            "list",
            null,
            null,
            "key",
            true);
    follower.network.loseNextReply();

    assertThat(refusal(new StartBulkJob(clerk, resuming)).message())
        .contains("may have been applied");
  }

  @Test
  void aJobWhoseAnswerIsLostIsFoundByItsKeyAndWithoutOneIsInDoubt() {
    follower.network.loseNextReply();
    BulkJob found = follower.docket.call(announcingAll("key"));
    assertThat(follower.docket.call(announcingAll("key")).jobId()).isEqualTo(found.jobId());

    follower.awaitForwardingTo(holder);
    follower.network.loseNextReply();
    Problem unknown = refusal(announcingAll(null));
    assertThat(unknown.code()).isEqualTo("STORE_UNAVAILABLE");
    assertThat(unknown.message()).contains("may have been applied");
  }

  @Test
  void aClusterCommandIsForwardedWithItsRefusal() {
    long forwarded = follower.count("docket.forwarded");
    var delete = new DeleteCluster(clerk, "absent", 1L, null, "key");
    Problem direct =
        catchThrowableOfType(RefusedException.class, () -> holder.docket.logs().main().call(delete))
            .problem();

    assertThat(refusal(new Cancellable<>(delete, () -> false))).isEqualTo(direct);
    assertThat(follower.count("docket.forwarded")).isEqualTo(forwarded + 1);
  }

  @Test
  void theHolderRunsTheJobsAndEffectsThatAnotherNodeWasAskedFor() {
    follower.create(clerk, "one");
    follower.create(clerk, "two");
    assertThat(follower.docket.logs().main().role()).isEqualTo(WriterRole.STANDBY);

    follower.docket.call(announcingAll(null));

    await(() -> holder.effects.deliveries(clerk.tenant()).size() == 2);
    assertThat(follower.effects.deliveries(clerk.tenant())).isEmpty();
  }

  @Test
  void aNodeDeliversWhatAHolderThatDeliversNothingLeaves() {
    holder.docket.stopDelivery();
    try {
      String id = follower.create(clerk, "one").results().get(0).id();
      follower.docket.call(
          new ExecuteActions(
              clerk,
              ActionRequest.of(ActionCommand.of("desk.note.identity.announce", id, Map.of()))));
      await(() -> follower.effects.deliveries(clerk.tenant()).size() == 1);
    } finally {
      holder.docket.startDelivery();
      follower.lease().renew();
    }
  }

  @Test
  void aNodeThatCannotReachTheHolderWritesForItself() {
    follower.network.refuses = true;
    follower.network.loseNextReply();
    follower.create(clerk, "lost");
    long forwarded = follower.count("docket.forwarded");

    follower.create(clerk, "direct");

    assertThat(follower.count("docket.forwarded")).isEqualTo(forwarded);
    assertThat(holder.titles(clerk)).containsExactlyInAnyOrder("lost", "direct");
  }

  @Test
  void aToolAndANodeWithATargetThatTheHolderLacksContactNobody() {
    for (Object setting :
        List.of(Forwarding.OFF, new Targets(Map.of("crm.url", "http://127.0.0.1:1")))) {
      try (var node = new TestNode(location, setting)) {
        node.lease().renew();
        assertThat(node.create(clerk, "own").status()).isEqualTo(Status.COMMITTED);
        assertThat(node.network.attempts).hasValue(0);
        assertThat(node.docket.logs().main().role()).isEqualTo(WriterRole.INDEPENDENT);
      }
    }
  }

  private StartBulkJob announcingAll(String key) {
    return new StartBulkJob(
        clerk, BulkRequest.of("desk.note.identity.announce", "list", Map.of()).withKey(key));
  }

  private static Problem refusal(Request<?> request) {
    return catchThrowableOfType(RefusedException.class, () -> follower.docket.call(request))
        .problem();
  }
}
