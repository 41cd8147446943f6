package dev.docket.internal.server;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.docket.identity.Actor;
import dev.docket.internal.support.Faults;
import dev.docket.internal.token.SharedKey;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class EventStreamFailureTest {
  @Test
  @Timeout(60)
  void aStreamThatCannotBeReadEndsAndItsCauseIsLogged(@TempDir Path data) throws Exception {
    var logged = new ListAppender<ILoggingEvent>();
    logged.start();
    var logger = (Logger) LoggerFactory.getLogger(Faults.class);
    logger.addAppender(logged);
    try (Server server =
        Server.startIsolated(
            Map.of(
                "docket.data",
                data.toString(),
                "docket.effects.deliver",
                "false",
                "server.port",
                "0"))) {
      server
          .docket()
          .engine()
          .store()
          .runJob(
              workshop -> {
                String edition =
                    workshop
                        .sql()
                        .fetchValue("select edition from docket_read_model where name = 'outbox'")
                        .toString();
                workshop.sql().meta().getTables().stream()
                    .filter(table -> table.getName().startsWith("docket_r" + edition + "_"))
                    .forEach(table -> workshop.sql().dropTable(table.getName()).execute());
                return edition;
              });
      String token =
          SharedKey.inFolder(data).sign(Actor.of("ann", "t"), Instant.now().plusSeconds(600));

      HttpResponse<String> ended =
          HttpClient.newHttpClient()
              .send(
                  HttpRequest.newBuilder(URI.create(server.url() + "/realtime"))
                      .header("Authorization", "Bearer " + token)
                      .header("Last-Event-ID", "0")
                      .build(),
                  HttpResponse.BodyHandlers.ofString());

      assertThat(ended.body()).isEmpty();
    } finally {
      logger.detachAppender(logged);
    }
    assertThat(logged.list)
        .anyMatch(line -> line.getFormattedMessage().startsWith("An event stream was ended"));
  }
}
