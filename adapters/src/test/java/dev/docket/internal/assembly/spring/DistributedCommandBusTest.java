package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpServer;
import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.axonframework.commandhandling.CommandBus;
import org.axonframework.commandhandling.CommandExecutionException;
import org.axonframework.commandhandling.CommandMessage;
import org.axonframework.commandhandling.SimpleCommandBus;
import org.axonframework.commandhandling.distributed.AnnotationRoutingStrategy;
import org.axonframework.commandhandling.distributed.CommandMessageFilter;
import org.axonframework.commandhandling.distributed.CommandRouter;
import org.axonframework.commandhandling.distributed.DistributedCommandBus;
import org.axonframework.commandhandling.distributed.Member;
import org.axonframework.commandhandling.distributed.SimpleMember;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.axonframework.commandhandling.gateway.DefaultCommandGateway;
import org.axonframework.messaging.MetaData;
import org.axonframework.serialization.Serializer;
import org.axonframework.serialization.jackson3.Jackson3Serializer;
import org.axonframework.serialization.json.JacksonSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** This process has only Axon's bus. Docket runs in another, behind a bus of the same kind. */
@Timeout(120)
class DistributedCommandBusTest {
  private static final String LISTENING = "listening on ";
  private static final String PROGRAM =
      """
      blueprint: p
      modules:
        m:
          entities:
            e:
              facets:
                identity:
                  fields: {total: {type: decimal, scale: 4, default: 0}}
                  actions:
                    create: {roles: ["*"]}
                    add:
                      roles: ["*"]
                      input: {amount: {type: decimal, scale: 4, required: true}}
                      rules: {positive: {check: input.amount > 0}}
                      set: {total: self.total + input.amount}
                      output: {total: self.total}
      """;

  private static Process host;
  private static URI address;
  private final List<String> routingKeys = new ArrayList<>();

  /** The other process. It ends when its input does. */
  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  static class Host {
    @Bean
    LoopbackConnector connector(
        @Qualifier("localSegment") CommandBus local,
        @Qualifier("messageSerializer") Serializer serializer) {
      return new LoopbackConnector(local, serializer);
    }

    @Bean
    @Primary
    DistributedCommandBus distributedCommandBus(LoopbackConnector connector) {
      return DistributedCommandBus.builder()
          .connector(connector)
          .commandRouter(new Router(command -> Optional.empty()))
          .build();
    }

    public static void main(String[] arguments) throws IOException {
      try (var application =
          new SpringApplicationBuilder(Host.class).web(WebApplicationType.NONE).run(arguments)) {
        HttpServer server = application.getBean(LoopbackConnector.class).listen();
        System.out.println(LISTENING + server.getAddress().getPort());
        System.in.readAllBytes();
        server.stop(0);
      }
      System.exit(0); // Axon leaves a thread running.
    }
  }

  private record Router(Function<CommandMessage<?>, Optional<Member>> choice)
      implements CommandRouter {
    @Override
    public Optional<Member> findDestination(CommandMessage<?> command) {
      return choice.apply(command);
    }

    @Override
    public void updateMembership(int loadFactor, CommandMessageFilter filter) {}
  }

  @BeforeAll
  static void startHost(@TempDir Path data) throws IOException {
    host =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                Host.class.getName(),
                "--docket.data=" + data,
                "--docket.blueprint=" + Files.writeString(data.resolve("p.yaml"), PROGRAM),
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn")
            .redirectErrorStream(true)
            .start();
    String line =
        host.inputReader()
            .lines()
            .peek(System.out::println)
            .filter(each -> each.startsWith(LISTENING))
            .findFirst()
            .orElseThrow();
    address = URI.create("http://127.0.0.1:" + line.substring(LISTENING.length()));
  }

  @AfterAll
  static void stopHost() throws Exception {
    host.getOutputStream().close();
    if (!host.waitFor(30, TimeUnit.SECONDS)) {
      host.destroyForcibly();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"jackson", "jackson3"})
  void decimalsLineageAndRefusalsCrossExactly(String serializer) {
    CommandGateway gateway = gateway(serializer);
    Actor actor = Actor.of("ann", "tenant-" + serializer);
    gateway.sendAndWait(command(actor, "create", Map.of()));

    ActionRecord added =
        gateway.sendAndWait(
            command(actor, "add", Map.of("amount", new BigDecimal("12345678901234567.8910"))),
            MetaData.with("traceId", "order-7"));
    ActionRecord denied = gateway.sendAndWait(command(actor, "add", Map.of("amount", -1)));
    var refused =
        catchThrowableOfType(
            CommandExecutionException.class,
            () -> gateway.sendAndWait(new ExecuteActions(actor, ActionRequest.of(List.of()))));

    assertThat(added.results().get(0).output().decimal("total"))
        .isEqualTo(new BigDecimal("12345678901234567.8910"));
    assertThat(added.correlationId()).isEqualTo("order-7");
    assertThat(denied.error().code()).isEqualTo("RULE_FAILED");
    Problem problem = refused.<Problem>getDetails().orElseThrow();
    assertThat(problem.code()).isEqualTo("REQUEST_INVALID");
    assertThat(problem.details()).containsEntry("path", "commands");
    assertThat(routingKeys).hasSize(4).containsOnly(actor.tenant());
  }

  private CommandGateway gateway(String serializer) {
    var router =
        new Router(
            command -> {
              routingKeys.add(AnnotationRoutingStrategy.defaultStrategy().getRoutingKey(command));
              return Optional.of(new SimpleMember<>("host", address, false, null));
            });
    var connector =
        new LoopbackConnector(
            SimpleCommandBus.builder().build(),
            serializer.equals("jackson")
                ? JacksonSerializer.defaultSerializer()
                : Jackson3Serializer.defaultSerializer());
    return DefaultCommandGateway.builder()
        .commandBus(
            DistributedCommandBus.builder().connector(connector).commandRouter(router).build())
        .build();
  }

  private static ExecuteActions command(Actor actor, String action, Map<String, Object> payload) {
    return new ExecuteActions(
        actor, ActionRequest.of(ActionCommand.of("m.e.identity." + action, "x", payload)));
  }
}
