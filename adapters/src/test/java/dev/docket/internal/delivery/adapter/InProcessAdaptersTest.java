package dev.docket.internal.delivery.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.admission.ClusterStatus;
import dev.docket.admission.GetCluster;
import dev.docket.admission.ListClusters;
import dev.docket.admission.ListHistory;
import dev.docket.admission.Phase;
import dev.docket.effect.ReadBroadcasts;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.internal.store.DatabaseVendor;
import dev.docket.jdbc.Location;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The adapters whose receiver is Docket itself. */
class InProcessAdaptersTest {
  @Nested
  class Action extends AdapterSuite {
    @Override
    protected EffectAdapter adapter() {
      return new ActionAdapter();
    }

    @Override
    protected String declaration() {
      return "send: {action: mark, id: self.id}";
    }

    @Override
    protected long arrivals(String tenant) {
      return total(tenant, "marks");
    }
  }

  @Nested
  class ActionOnPostgres extends Action {
    @Override
    DatabaseVendor vendor() {
      return DatabaseVendor.POSTGRESQL;
    }
  }

  @Nested
  class RealtimeOnPostgres extends Realtime {
    @Override
    DatabaseVendor vendor() {
      return DatabaseVendor.POSTGRESQL;
    }
  }

  @Nested
  class Realtime extends AdapterSuite {
    @Override
    protected EffectAdapter adapter() {
      return new RealtimeAdapter();
    }

    @Override
    protected String declaration() {
      return "payload: {word: self.word, roles: \"['viewer']\", actors: self.word}";
    }

    @Override
    protected long arrivals(String tenant) {
      return read(Actor.of("v", tenant, "viewer"), null).size();
    }

    @Test
    void onlyThoseNamedSeeItAndNotWhoElseWas() {
      commit("sender", create("a", "ann"));
      deliverDue();
      assertThat(read(Actor.of("ann", tenant()), TARGET))
          .extracting(event -> event.data().toString())
          .containsExactly("{\"word\":\"ann\"}");
      assertThat(read(as(Roles.AUDITOR), null)).hasSize(1);
      assertThat(read(Actor.of("ann", tenant()), "another")).isEmpty();
      assertThat(
              Stream.of(
                  Actor.of("bob", tenant(), "ann"),
                  as("sender"),
                  as(Roles.OPERATOR),
                  Actor.of("ann", "elsewhere", "viewer", Roles.AUDITOR)))
          .allMatch(viewer -> read(viewer, null).isEmpty());
    }

    private List<ReadBroadcasts.Broadcast> read(Actor viewer, String channel) {
      return docket.call(new ReadBroadcasts(viewer, 0L, channel)).broadcasts();
    }
  }

  @Nested
  class Workflow extends AdapterSuite {
    private static final String GRAPH =
        """
        {'profile': 'openengine.graph.full/v1', 'initialInput': {'kind': 'null'}, 'policy': {'policy': 'policy.default@1', 'default': 'deny'},
         'root': {'kind': 'succeed', 'name': 'done', 'output': {'kind': 'null'}, 'bindings': []}}"""
            .replace("\n", "");

    @Override
    protected EffectAdapter adapter() {
      return new WorkflowAdapter(docket, this::operator);
    }

    private Actor operator(String tenant) {
      return Actor.of("workflow", tenant, Roles.OPERATOR);
    }

    @Override
    protected String declaration() {
      return "payload: {operation: \"'start'\", cluster: self.id, input: \"null\", graph: "
          + Json.text("'" + GRAPH.replace('\'', '"') + "'")
          + "}";
    }

    @Override
    protected long arrivals(String tenant) {
      return docket.call(new ListClusters(operator(tenant), null, 100)).clusters().stream()
          .mapToLong(cluster -> cluster.status().observedGeneration())
          .sum();
    }

    @Test
    void signalsAndCancelsARun() throws Exception {
      assertThat(
              verdict(
                  attempt(
                      "{'operation': 'start', 'cluster': 'c', 'input': null, 'graph': "
                          + GRAPH
                          + "}")))
          .isEqualTo("delivered");
      attempt("{'operation': 'signal', 'cluster': 'c', 'labels': {'stage': 'two'}}");
      Outcome stopped = attempt("{'operation': 'cancel', 'cluster': 'c'}");
      ClusterStatus status = docket.call(new GetCluster(operator(tenant()), "c", null)).status();
      assertThat(List.of(status.phase(), status.operational().labels()))
          .containsExactly(Phase.FINISHED, Map.of("stage", "two"));
      assertThat(((Outcome.Delivered) stopped).result().get("runId").asString())
          .isEqualTo(status.currentRunId());
    }

    @Test
    void aRepeatGetsTheFirstAnswerAfterTheClusterHasMovedOn() throws Exception {
      String start = "{'operation': 'start', 'cluster': 'c', 'input': null, 'graph': %s}";
      attempt(start.formatted(GRAPH));
      Delivery signal = delivery("{'operation': 'signal', 'cluster': 'c', 'suspended': false}");
      Outcome first = adapter().deliver(signal);
      attempt(start.formatted(GRAPH.replace("done", "over")));

      assertThat(arrivals(tenant())).isEqualTo(2);
      assertThat(((Outcome.Delivered) first).result().has("runId")).isTrue();
      assertThat(adapter().deliver(signal)).isEqualTo(first);
    }

    @Test
    void whatAdmissionRefusesFailsForGood() throws Exception {
      assertThat(verdict(attempt("{'operation': 'cancel', 'cluster': 'none'}")))
          .isEqualTo("permanent INVALID_PHASE");
      assertThat(verdict(attempt("{'operation': 'pause', 'cluster': 'c'}")))
          .isEqualTo("permanent PAYLOAD_INVALID");
      assertThat(verdict(attempt("{'operation': 'start', 'cluster': 'c', 'graph': '{'}")))
          .isEqualTo("permanent PAYLOAD_INVALID");
      assertThat(attempt("{'operation': 'signal', 'cluster': 'c', 'mode': 'force'}").toString())
          .contains("Permanent", "mode");
    }

    @Test
    void theBuiltInOneActsAsTheSystem() {
      try (DocketRuntime plain = DocketRuntime.start(DocketSettings.of(Location.memory()))) {
        plain.deployFile(program());
        plain.call(new ExecuteActions(as("sender"), ActionRequest.of(create("a", "plain"))));
        plain.deliverDue();
        assertThat(plain.call(new ListHistory(operator(tenant()), "a", 0, 10)).entries())
            .extracting(ListHistory.Entry::actor, ListHistory.Entry::method)
            .containsExactly(tuple(Roles.SYSTEM, "apply"));
      }
    }
  }
}
