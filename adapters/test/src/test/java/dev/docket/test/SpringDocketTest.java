package dev.docket.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionRecord;
import dev.docket.api.Docket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.axonframework.commandhandling.gateway.CommandGateway;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

@DocketTest
@SpringBootTest(
    properties = {
      "spring.main.web-application-type=none",
      "docket.blueprint=classpath:orders.yaml",
      "docket.enabled=false",
      "docket.client.url=http://127.0.0.1:1/never-called",
      "docket.data=target/never-made"
    })
class SpringDocketTest {
  @SpringBootConfiguration
  @EnableAutoConfiguration
  @Import(Desk.class)
  static class Application {
    @Bean
    Orders.Courier courier() {
      return new Orders.Courier();
    }
  }

  record Desk(Docket docket, CommandGateway commands) {}

  @Autowired Desk desk;

  @RepeatedTest(2)
  void theApplicationsBeansGetAFreshDocketAndItsAdaptersSendNothing(
      @Autowired DocketFixture fixture) {
    fixture.reply("askCarrier", Map.of("tracking", "T-1"));

    ActionRecord refused = desk.commands().sendAndWait(Orders.order("dynamite"));
    ActionRecord record = desk.commands().sendAndWait(Orders.order("tea"));
    fixture.advance(Duration.ofDays(1));

    assertThat(refused.error()).isNotNull();
    assertThat(record.error()).isNull();
    assertThat(record.at()).isEqualTo("2030-01-01T12:00:00Z");
    assertThat(Orders.notes(desk.docket())).containsExactly("T-1", "2030-01-02T02:00:00Z");
    assertThat(fixture.deliveries("remind")).hasSize(1);
    assertThat(Path.of("target/never-made")).doesNotExist();
  }
}
