package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.docket.bulk.BulkJob;
import dev.docket.bulk.CancelBulkJob;
import dev.docket.bulk.GetBulkJob;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.deployment.DeploymentResult;
import dev.docket.error.Problem;
import dev.docket.error.RefusedException;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.jdbc.Location;
import dev.docket.runtime.DocketSettings;
import dev.docket.spring.DocketAutoConfiguration;
import java.util.List;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.commandhandling.NoHandlerForCommandException;
import org.axonframework.commandhandling.SimpleCommandBus;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.commandhandling.gateway.DefaultCommandGateway;
import org.axonframework.messaging.HandlerExecutionException;
import org.axonframework.queryhandling.DefaultQueryGateway;
import org.axonframework.queryhandling.QueryBus;
import org.axonframework.queryhandling.QueryGateway;
import org.axonframework.queryhandling.SimpleQueryBus;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class BusSubscriptionsTest {
  private static final Actor ADMIN = Actor.of("ann", "t", Roles.ADMIN);
  private static final ApplyDeployment DEPLOY =
      ApplyDeployment.of(
          ADMIN,
          """
          blueprint: p
          modules: {m: {entities: {e: {facets: {identity: {fields: {name: {type: string}}}}}}}}
          """,
          "k");

  private final CommandBus commandBus = SimpleCommandBus.builder().build();
  private final QueryBus queryBus = SimpleQueryBus.builder().build();
  private final CommandGateway commands =
      DefaultCommandGateway.builder().commandBus(commandBus).build();
  private final QueryGateway queries = DefaultQueryGateway.builder().queryBus(queryBus).build();
  private final ApplicationContextRunner application =
      new ApplicationContextRunner()
          .withConfiguration(AutoConfigurations.of(DocketAutoConfiguration.class))
          .withBean(DocketSettings.class, () -> DocketSettings.of(Location.memory()))
          .withBean(CommandBus.class, () -> commandBus)
          .withBean(QueryBus.class, () -> queryBus);

  @Test
  void anAdminCommandIsOnTheBusOnlyIfTheApplicationAsks() {
    application.run(
        context ->
            assertThatThrownBy(() -> commands.sendAndWait(DEPLOY))
                .isInstanceOf(NoHandlerForCommandException.class));
    application
        .withPropertyValues("docket.bus.admin=true")
        .run(
            context ->
                assertThat(commands.<DeploymentResult>sendAndWait(DEPLOY).generation())
                    .isEqualTo(1));
  }

  @Test
  void aRefusalCarriesItsProblemAsAxonsDetails() {
    application.run(
        context -> {
          Throwable command =
              catchThrowable(() -> commands.sendAndWait(new CancelBulkJob(ADMIN, "none")));
          Throwable query =
              catchThrowable(
                      () -> queries.query(new GetBulkJob(ADMIN, "none"), BulkJob.class).join())
                  .getCause();
          for (Throwable refusal : List.of(command, query)) {
            Problem problem = ((RefusedException) refusal).problem();
            assertThat(problem.code()).isEqualTo("NOT_FOUND");
            assertThat(HandlerExecutionException.resolveDetails(refusal)).contains(problem);
          }
        });
  }
}
