package dev.docket.internal.admission.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.ApplyGraph;
import dev.docket.admission.DeleteCluster;
import dev.docket.admission.Mutation;
import dev.docket.admission.Operational;
import dev.docket.admission.Phase;
import dev.docket.admission.ResubmitRun;
import dev.docket.admission.StopRun;
import dev.docket.graph.Bounds;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.GraphSpec;
import dev.docket.graph.Verdict;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.log.Receipt;
import dev.docket.internal.log.ReceiptKey;
import dev.docket.internal.log.ReceiptLookup;
import dev.docket.internal.request.ProtocolLimits;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.axonframework.eventhandling.GenericDomainEventMessage;
import org.axonframework.test.aggregate.AggregateTestFixture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ClusterTest {
  private static final Actor OTTO = Actor.of("otto", "acme", Roles.OPERATOR);
  private static final ClusterId ID = new ClusterId("acme", "main");
  private static final Instant AT = Instant.parse("2030-01-02T03:04:05Z");
  private static final String SPEC =
      """
      {"profile":"openengine.graph.full/v1","initialInput":{"kind":"null"},\
      "policy":{"policy":"p@1","default":"deny"},"root":{"kind":"fail","name":"end","reason":"no"}}""";
  private static final GraphSpec GRAPH = GraphSpec.decode(Json.parse(SPEC));
  private static final Bounds BOUNDS =
      new Bounds(new Bounds.Acyclic(List.of("end")), 1, 1, new TreeMap<>());
  private static final Verdict.Verified VERDICT =
      new Verdict.Verified(new CompiledGraph(GRAPH, BOUNDS), List.of());
  private static final ApplyGraph APPLY =
      new ApplyGraph(OTTO, "main", GRAPH, Json.NODES.nullNode(), false, null, "k");

  private static final ClusterSeed SEED =
      new ClusterSeed(
          "apply",
          Json.object().put("dryRun", false),
          OTTO,
          AT,
          new ClusterSeed.Start(1, 1, Json.NODES.nullNode(), false),
          List.of());
  private static final ClusterJournal ADMITTED =
      new ClusterJournal.Admitted(1, 1, 1, "identity", GRAPH, null, BOUNDS);
  private static final ClusterReceipt RECEIPT =
      new ClusterReceipt(
          "apply",
          "k",
          "print",
          (ObjectNode) Json.tree(new ApplyGraph.Result(1L, "run-1", Phase.RUNNING, false, null)));

  private final AggregateTestFixture<Cluster> fixture = new AggregateTestFixture<>(Cluster.class);

  private final Map<ReceiptKey, Receipt> receipts = new HashMap<>();
  private final Cancellations cancellations = new Cancellations();

  @BeforeEach
  void wire() {
    fixture.registerInjectableResource(
        (ReceiptLookup) key -> Optional.ofNullable(receipts.get(key)));
    fixture.registerInjectableResource(cancellations);
  }

  private static ClusterCommand command(Mutation<?> request) {
    return request instanceof ApplyGraph apply
        ? new ClusterCommand.AdmitGraph(apply, "print", AT, VERDICT, "identity")
        : new ClusterCommand.ControlRun(request, "print", AT);
  }

  private static Object[] history(Object... events) {
    return IntStream.range(0, events.length)
        .mapToObj(
            i -> new GenericDomainEventMessage<>("Cluster", ID.stream().encode(), i, events[i]))
        .toArray();
  }

  @Test
  void aFirstApplyEmitsSeedJournalAndReceiptInThatOrder() {
    fixture.givenNoPriorActivity().when(command(APPLY)).expectEvents(SEED, ADMITTED, RECEIPT);
  }

  @Test
  void aCommandCountsItsInputTowardsTheWritersMemory() {
    JsonNode input = Json.NODES.stringNode("x".repeat(500_000));

    assertThat(command(APPLY).heapBytes()).isBetween(2L * SPEC.length(), 8_000L);
    assertThat(command(new ApplyGraph(OTTO, "main", GRAPH, input, false, null, "k")).heapBytes())
        .isBetween(1_000_000L, 1_008_000L);
  }

  @Test
  void anUnchangedApplyEmitsItsReceiptAlone() {
    fixture
        .given(history(SEED, ADMITTED))
        .when(command(new ApplyGraph(OTTO, "main", GRAPH, null, false, 1L, "k")))
        .expectEvents(RECEIPT);
  }

  @Test
  void aUsedKeyEmitsNothing() {
    receipts.put(ReceiptKey.of(ID.stream(), "k"), RECEIPT);
    fixture
        .given(history(SEED, ADMITTED, RECEIPT))
        .when(command(APPLY))
        .expectNoEvents()
        .expectResultMessagePayload(new ClusterOutcome.Replayed(RECEIPT));
  }

  @Test
  void aKeyThatWasUsedForAnotherRequestIsRefused() {
    receipts.put(ReceiptKey.of(ID.stream(), "k"), RECEIPT);
    fixture
        .given(history(SEED, ADMITTED, RECEIPT))
        .when(
            new ClusterCommand.ControlRun(
                new StopRun(OTTO, "main", Operational.StopMode.DRAIN, 1, "k"), "other", AT))
        .expectNoEvents()
        .expectResultMessagePayload(
            new ClusterOutcome.Refused(AdmissionError.IDEMPOTENCY_REUSE.refusal().problem()));
  }

  @Test
  void aStopEmitsSeedJournalAndReceipt() {
    var stop = new StopRun(OTTO, "main", Operational.StopMode.DRAIN, 1, "s");
    Operational stopped =
        Operational.FRESH.stopping(Operational.DispatchState.STOPPED, stop.mode());
    var result =
        new StopRun.Result(
            1, "run-1", Phase.FINISHED, stop.mode(), stop.mode(), stopped, "cursor-3", false);
    fixture
        .given(history(SEED, ADMITTED, RECEIPT))
        .when(command(stop))
        .expectEvents(
            new ClusterSeed("stop", stop.params(), OTTO, AT, null, List.of()),
            new ClusterJournal.Stopped(1, 1, 3, stopped),
            new ClusterReceipt("stop", "s", "print", (ObjectNode) Json.tree(result)));
  }

  @Test
  void deletingAClusterThatNeverExistedEmitsItsReceiptAlone() {
    var result = new DeleteCluster.Result(false, Phase.EMPTY, false);
    fixture
        .givenNoPriorActivity()
        .when(command(new DeleteCluster(OTTO, "main", 0, null, "d")))
        .expectEvents(new ClusterReceipt("delete", "d", "print", (ObjectNode) Json.tree(result)));
  }

  @Test
  void aCancelledCommandEmitsNothingAndAnEqualOneIsNotCancelled() {
    ClusterCommand cancelled = command(APPLY);
    var answer = new CompletableFuture<Void>();
    var sent = cancellations.send(cancelled, () -> true, command -> answer);
    assertThat(cancellations.isCancelled(command(APPLY))).isFalse();
    fixture
        .given(history(SEED, new ClusterJournal.Admitted(1, 1, 1, "other", GRAPH, null, BOUNDS)))
        .when(cancelled)
        .expectNoEvents()
        .expectResultMessagePayload(
            new ClusterOutcome.Refused(AdmissionError.CANCELLED.refusal().problem()));
    answer.complete(null);
    assertThat(sent).isCompleted();
    assertThat(cancellations.isCancelled(cancelled)).isFalse();
  }

  @Test
  void aRefusalIsAValueAndEmitsNothing() {
    fixture
        .given(history(SEED, ADMITTED, RECEIPT))
        .when(command(new DeleteCluster(OTTO, "main", 1, "run-1", "d")))
        .expectNoEvents()
        .expectResultMessagePayload(
            new ClusterOutcome.Refused(
                AdmissionError.INVALID_PHASE.refusal("currentPhase", "running").problem()));
  }

  @Test
  void aStoredSnapshotStandsForTheEventsBeforeIt() {
    ClusterState state = ClusterState.NEW.after(SEED).after(ADMITTED);
    fixture
        .given(history(Json.MAPPER.readValue(Json.bytes(state), ClusterState.class)))
        .when(command(new ApplyGraph(OTTO, "main", GRAPH, null, false, 1L, "k")))
        .expectEvents(RECEIPT)
        .expectState(cluster -> assertThat(cluster.snapshot()).isEqualTo(state));
  }

  @Test
  void generationsEndAtTheLastIntegerThatJavaScriptHolds() {
    var last =
        new ClusterJournal.Admitted(ProtocolLimits.MAX_INTEGER, 1, 1, "other", GRAPH, null, BOUNDS);
    fixture
        .given(history(SEED, last))
        .when(command(APPLY))
        .expectSuccessfulHandlerExecution()
        .expectNoEvents();
  }

  @Test
  void aFingerprintIsTheDigestOfTheMethodAndSortedParamsWithoutTheKey() {
    JsonNode input =
        Json.parse(
            "{\"b\": [1, 1.00, 2e22, 18446744073709551615, 18446744073709551616], \"a\": null}");
    String canonical =
        """
        {"method":"resubmit","params":{"ifGeneration":1,"ifRunId":"run-1",\
        "replacementInput":{"a":null,"b":[1,1.0,2.0E+22,18446744073709551615,1.8446744073709552E+19]}}}""";
    assertThat(ClusterCommand.fingerprintOf(new ResubmitRun(OTTO, "main", 1, "run-1", input, "k")))
        .isEqualTo(Sha256.hex(canonical.getBytes(UTF_8)));
  }

  @Test
  void theStoredFormIsFixed() {
    assertThat(Json.text(SEED))
        .isEqualTo(
            """
        {"method":"apply","params":{"dryRun":false},"actor":{"id":"otto","tenant":"acme","roles":["docket:operator"]},\
        "at":"2030-01-02T03:04:05Z","start":{"run":1,"cursor":1,"input":null,"inherited":false}}""");
    assertThat(Json.text(ADMITTED))
        .isEqualTo(
            "{\"generation\":1,\"run\":1,\"cursor\":1,\"identity\":\"identity\",\"spec\":"
                + SPEC
                + ",\"bounds\":"
                + Json.text(BOUNDS)
                + "}");
    Operational stopped =
        Operational.FRESH.stopping(Operational.DispatchState.STOPPED, Operational.StopMode.DRAIN);
    assertThat(Json.text(new ClusterJournal.Stopped(1, 2, 3, stopped)))
        .isEqualTo(
            """
        {"generation":1,"run":2,"cursor":3,\
        "operational":{"labels":{},"logLevel":"info","dispatchState":"stopped","stopMode":"drain","inFlight":0}}""");
    assertThat(Json.text(RECEIPT))
        .isEqualTo(
            """
        {"method":"apply","key":"k","fingerprint":"print",\
        "result":{"generation":1,"runId":"run-1","phase":"running","deduped":false}}""");
  }
}
