package dev.docket.internal.assembly.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.api.Docket;
import dev.docket.effect.DomainEvent;
import dev.docket.identity.Actor;
import dev.docket.port.Delivery;
import dev.docket.port.EffectAdapter;
import dev.docket.port.Outcome;
import dev.docket.subscription.DomainEventTypes;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.axonframework.config.ProcessingGroup;
import org.axonframework.eventhandling.EventHandler;
import org.axonframework.eventsourcing.eventstore.EventStorageEngine;
import org.axonframework.eventsourcing.eventstore.inmemory.InMemoryEventStorageEngine;
import org.axonframework.messaging.annotation.MetaDataValue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** An application with an effect adapter and event handlers of its own. */
class EffectBeansTest {
  record Priced(BigDecimal amount) {}

  @ProcessingGroup("reports")
  static class Reports {
    final BlockingQueue<Object> seen = new LinkedBlockingQueue<>();

    @EventHandler
    void on(Priced event, @MetaDataValue("tenant") String tenant) {
      seen.add(List.of(event, tenant));
    }

    @EventHandler
    void on(DomainEvent event) {
      seen.add(event.name() + " " + event.id());
    }
  }

  static class Sms implements EffectAdapter {
    final BlockingQueue<String> sent = new LinkedBlockingQueue<>();

    @Override
    public String name() {
      return "sms@1";
    }

    @Override
    public Outcome deliver(Delivery delivery) {
      sent.add(delivery.target().require("apiKey") + " " + delivery.target().require("senderName"));
      return Outcome.delivered();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @Import({Reports.class, Sms.class})
  static class Application {
    @Bean
    EventStorageEngine ownEvents() {
      return new InMemoryEventStorageEngine();
    }

    @Bean
    DomainEventTypes types() {
      return DomainEventTypes.of(Priced.class);
    }
  }

  @Test
  void itsAdapterIsOneBeanAndItsHandlersReceiveTypedEvents(@TempDir Path data) throws Exception {
    Path program =
        Files.writeString(
            data.resolve("p.yaml"),
            """
        blueprint: p
        modules:
          m:
            entities:
              e:
                facets:
                  identity:
                    actions:
                      create:
                        roles: ["*"]
                        emit: {Made: {id: self.id}, Priced: {amount: "1.10"}}
                        effects: {text: {adapter: sms@1, target: phoneCompany}}
        """);
    var environment = new StandardEnvironment();
    String system = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    environment
        .getPropertySources()
        .replace(
            system,
            new SystemEnvironmentPropertySource(
                system, Map.of("DOCKET_TARGETS_PHONE_COMPANY_API_KEY", "wins")));
    try (var application =
        new SpringApplicationBuilder(Application.class)
            .web(WebApplicationType.NONE)
            .environment(environment)
            .properties(
                "docket.targets.phoneCompany.apiKey=loses",
                "docket.targets.phone-company.sender-name=Us")
            .run(
                "--docket.data=" + data,
                "--docket.blueprint=" + program,
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn",
                "--axon.eventhandling.processors.reports.mode=pooled",
                "--axon.eventhandling.processors.reports.source=docketDomainEvents")) {
      application
          .getBean(Docket.class)
          .call(
              new ExecuteActions(
                  Actor.of("ann", "t"),
                  ActionRequest.of(ActionCommand.of("m.e.create", "x", Map.of()))));

      BlockingQueue<Object> seen = application.getBean(Reports.class).seen;
      assertThat(seen.poll(30, TimeUnit.SECONDS)).isEqualTo("Made x");
      assertThat(seen.poll(30, TimeUnit.SECONDS))
          .isEqualTo(List.of(new Priced(new BigDecimal("1.10")), "t"));
      assertThat(application.getBean(Sms.class).sent.poll(30, TimeUnit.SECONDS))
          .isEqualTo("wins Us");
    }
  }
}
