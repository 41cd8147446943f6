package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.effect.DomainEvent;
import dev.docket.identity.Actor;
import dev.docket.internal.action.record.ActionJournal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.axonframework.common.jdbc.DataSourceConnectionProvider;
import org.axonframework.config.EventProcessingConfiguration;
import org.axonframework.config.ProcessingGroup;
import org.axonframework.eventhandling.EventHandler;
import org.axonframework.eventhandling.StreamingEventProcessor;
import org.axonframework.eventhandling.tokenstore.TokenStore;
import org.axonframework.eventhandling.tokenstore.jdbc.GenericTokenTableFactory;
import org.axonframework.eventhandling.tokenstore.jdbc.JdbcTokenStore;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.eventsourcing.eventstore.inmemory.InMemoryEventStorageEngine;
import org.axonframework.serialization.Serializer;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** An application's processor, whose tokens pass through its serializer into its database. */
class JdbcTokenStoreTest {
  private static final String PROGRAM =
      """
      blueprint: p
      modules:
        m:
          entities:
            e:
              facets:
                identity:
                  actions:
                    create: {roles: ["*"], emit: {Made: {id: self.id}}}
      """;

  @ProcessingGroup("reports")
  static class Reports {
    final BlockingQueue<String> seen = new LinkedBlockingQueue<>();

    @EventHandler
    void on(DomainEvent event) {
      seen.add(event.id());
    }

    @EventHandler
    void on(ActionJournal journal) {
      seen.add(journal.events().get(0).id());
    }

    String next() throws InterruptedException {
      return seen.poll(30, TimeUnit.SECONDS);
    }
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import(Reports.class)
  static class Application {
    @Bean
    EventStorageEngine ownEvents() {
      return new InMemoryEventStorageEngine();
    }

    @Bean
    TokenStore tokens(Serializer serializer) {
      var database = new JdbcDataSource();
      database.setURL("jdbc:h2:mem:" + UUID.randomUUID() + ";DB_CLOSE_DELAY=-1");
      var tokens =
          JdbcTokenStore.builder()
              .connectionProvider(new DataSourceConnectionProvider(database))
              .serializer(serializer)
              .build();
      tokens.createSchema(GenericTokenTableFactory.INSTANCE);
      return tokens;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "jackson3, pooled, docketDomainEvents",
    "jackson3, tracking, docketEvents",
    "jackson, tracking, docketDomainEvents"
  })
  void aProcessorGoesOnFromItsTokenAndStartsOverAfterAReset(
      String serializer, String mode, String source, @TempDir Path data) throws Exception {
    try (var application =
        new SpringApplicationBuilder(Application.class)
            .web(WebApplicationType.NONE)
            .run(
                "--docket.data=" + data,
                "--docket.blueprint=" + Files.writeString(data.resolve("p.yaml"), PROGRAM),
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn",
                "--axon.serializer.general=" + serializer,
                "--axon.eventhandling.processors.reports.mode=" + mode,
                "--axon.eventhandling.processors.reports.initial-segment-count=1",
                "--axon.eventhandling.processors.reports.source=" + source)) {
      Docket docket = application.getBean(Docket.class);
      Reports reports = application.getBean(Reports.class);
      StreamingEventProcessor processor =
          application
              .getBean(EventProcessingConfiguration.class)
              .eventProcessor("reports", StreamingEventProcessor.class)
              .orElseThrow();
      create(docket, "a");
      assertThat(reports.next()).isEqualTo("a");

      processor.shutDown();
      create(docket, "b");
      processor.start();
      assertThat(reports.next()).isEqualTo("b");

      processor.shutDown();
      processor.resetTokens();
      processor.start();
      create(docket, "c");
      for (String id : List.of("a", "b", "c")) {
        assertThat(reports.next()).isEqualTo(id);
      }
    }
  }

  private static void create(Docket docket, String id) {
    var request = ActionRequest.of(ActionCommand.of("m.e.create", id, Map.of()));
    assertThat(docket.call(new ExecuteActions(Actor.of("ann", "t"), request)).error()).isNull();
  }
}
