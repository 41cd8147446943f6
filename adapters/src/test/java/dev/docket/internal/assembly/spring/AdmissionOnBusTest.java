package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.admission.ApplyGraph;
import dev.docket.admission.Cancellable;
import dev.docket.admission.GetCluster;
import dev.docket.admission.Operational;
import dev.docket.admission.ReadEvents;
import dev.docket.admission.RetryRun;
import dev.docket.admission.RunEvent;
import dev.docket.admission.StopRun;
import dev.docket.error.RefusedException;
import dev.docket.fixtures.ClusterClient;
import dev.docket.fixtures.SampleGraphs;
import dev.docket.fixtures.ScriptedVerifier;
import dev.docket.graph.GraphSpec;
import dev.docket.identity.Actor;
import dev.docket.internal.json.Json;
import dev.docket.runtime.DocketRuntime;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.queryhandling.QueryGateway;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;

class AdmissionOnBusTest {
  @Test
  void theGatewaysGiveTheAnswersAndCodesOfTheProtocol(@TempDir Path data) {
    var application = new SpringApplication(HostApplication.class);
    application.addInitializers(
        context -> context.getBeanFactory().registerSingleton("verifier", new ScriptedVerifier()));
    try (var context =
        application.run(
            "--docket.data=" + data,
            "--spring.main.web-application-type=none",
            "--spring.main.banner-mode=off",
            "--logging.level.root=error")) {
      CommandGateway commands = context.getBean(CommandGateway.class);
      QueryGateway queries = context.getBean(QueryGateway.class);
      ClusterClient rpc = ClusterClient.fresh(context.getBean(DocketRuntime.class));
      Actor otto = rpc.actor();
      GraphSpec graph = GraphSpec.decode(SampleGraphs.sequence("a"));

      ApplyGraph.Result applied =
          commands.sendAndWait(
              new ApplyGraph(otto, "main", graph, Json.NODES.nullNode(), false, 0L, "k"));
      GetCluster.Result got =
          queries.query(new GetCluster(otto, "main", null), GetCluster.Result.class).join();
      ReadEvents.Page page =
          queries.query(new ReadEvents(otto, "main", null, null, 9), ReadEvents.Page.class).join();

      assertThat(
              rpc.must(
                      "apply",
                      "{'graph': %s, 'input': null, 'ifGeneration': 0, 'idempotencyKey': 'k'}",
                      graph)
                  .toString())
          .isEqualTo(Json.text(applied).replace("false", "true"));
      assertThat(rpc.get().toString()).isEqualTo(Json.text(got));
      assertThat(page.events()).map(RunEvent::cursor).containsExactly("cursor-1");
      assertRefused(commands.send(new RetryRun(otto, "main", 2, "r")), "GENERATION_CONFLICT");
      assertRefused(
          commands.send(
              new Cancellable<>(
                  new StopRun(otto, "main", Operational.StopMode.FORCE, 1, "s"), () -> true)),
          "CANCELLED");
      assertRefused(commands.send(new RetryRun(null, "main", 1, "r")), "UNAUTHENTICATED");
    }
  }

  private static void assertRefused(CompletableFuture<?> answer, String code) {
    assertThatThrownBy(answer::join)
        .cause()
        .isInstanceOfSatisfying(
            RefusedException.class,
            refused -> assertThat(refused.problem().code()).isEqualTo(code));
  }
}
