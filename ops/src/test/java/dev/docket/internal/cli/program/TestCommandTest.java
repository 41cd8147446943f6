package dev.docket.internal.cli.program;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.docket.internal.cli.Main;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;

class TestCommandTest {
  private static final String PROGRAM =
      """
      blueprint: tally
      roles: [clerk]
      modules:
        m:
          policies: {screened: {use: screening@1}}
          entities:
            tally:
              facets:
                identity:
                  fields: {count: {type: integer, default: 0}}
                  actions:
                    create: {roles: [clerk], policies: [screened], output: {count: self.count, at: now}}
      """;
  private static final String HEAD =
      """
      actors: {cleo: [clerk]}
      policies: {screening@1: true}
      scenarios:
      """;
  private static final String PASSING =
      HEAD + "  Counts: {when: {as: cleo, action: m.tally.create}, then: {output: {count: 0}}}\n";

  @TempDir private Path folder;

  private record Run(int status, String text) {}

  @Test
  void theSampleProgramsPassTheirScenarios() {
    Run run =
        test(Shared.root().resolve("fixtures/src/main/resources/dev/docket/fixtures/programs"));
    assertThat(run.text())
        .contains(
            "ledger.test.yaml",
            "shipping.test.yaml",
            "appointments.yaml",
            "invoices.yaml",
            " 0 failed");
    assertThat(run.status()).isZero();
  }

  @Test
  void aFailureShowsItsLineWithWhatWasExpectedAndWhatCame() throws IOException {
    Run run =
        test(
            HEAD
                + """
                  Wrong:
                    when: {as: cleo, action: m.tally.create, payload: {count: 2}}
                    then:
                      output: {count: 3}
                  Refused:
                    given: {policies: {screening@1: false}}
                    when: {as: cleo, action: m.tally.create}
                  Later:
                    given: {wait: PT90M}
                    when: {as: cleo, action: m.tally.create}
                    then: {output: {at: 2030-01-01T14:30:00+01:00}}
                """);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.text())
        .contains(
            "tally.test.yaml:7:23: output.count: expected 3, got 2",
            "tally.test.yaml:9:5: outcome: expected \"committed\", got \"POLICY_DENIED\"",
            "ok    Later",
            "1 passed, 2 failed");
  }

  @Test
  void aFailureThatQuotesCauseSaysSo() throws IOException {
    Run run =
        test(
            HEAD + "  Q: {when: {as: cleo, action: m.tally.create}, then: {output: {count: '0'}}}");
    assertThat(run.text())
        .contains("expected \"0\", got 0. Quotes make it text, and the value is a number");
  }

  @Test
  void aNoBreakSpaceInAnExpressionIsNamed() throws IOException {
    write("odd.yaml", PROGRAM.replace("self.count,", "self.count\u00A0+ 1,"));
    write("odd.test.yaml", PASSING);
    assertThat(test(folder.resolve("odd.yaml")).text()).contains("this is a no-break");
  }

  @Test
  void aTimerFiresAtItsOwnTimeAndAnAdaptersResultComesBack() throws IOException {
    write(
        "bell.yaml",
        """
        blueprint: bell
        roles: [clerk]
        modules:
          m:
            entities:
              bell:
                facets:
                  identity:
                    actions:
                      create:
                        roles: [clerk]
                        effects:
                          text: {adapter: sms@1, delay: PT1H, onSuccess: {action: m.bell.log.note, id: self.id, payload: {text: result.ref}}}
                  log:
                    fields: {at: {type: timestamp}, text: {type: string}}
                    actions:
                      note: {roles: ["docket:system"], input: {text: {type: string}}, set: {at: now, text: input.text}}
                projections: {all: {roles: [clerk], fields: [at, text]}}
        """);
    Path file =
        write(
            "bell.test.yaml",
            """
            actors: {cleo: [clerk]}
            adapters: [sms@1]
            scenarios:
              Rings:
                given: [{replies: {text: {result: {ref: R1}}}}, {as: cleo, action: m.bell.create}]
                when: {wait: P9D}
                then:
                  outbox: [text]
                  queries: {as: cleo, entity: m.bell, projection: all, rows: [{at: 2030-01-01T13:00:00Z, text: R1}]}
              Slip: {when: {replies: {txet: {}}}}
            """);
    assertThat(test(file).text())
        .contains("ok    Rings", "Did you mean 'text'?", "1 passed, 1 failed");
  }

  @Test
  void everyFaultOfAFileIsToldAndNothingRuns() throws IOException {
    Run run =
        test(
            HEAD
                + """
                  Slips:
                    given: [{wait: 3 days}, {action: m.tally.create}]
                    when: {as: cloe, action: m.tally.create}
                    then: {otput: {count: 1}}
                """);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.text())
        .contains(
            "ISO 8601",
            "Say who does this",
            "Did you mean 'cleo'?",
            "Did you mean 'output'?",
            "0 passed, 1 failed");
  }

  @Test
  void aRunLogsNothingFromAPool() throws IOException {
    var root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    var log = new ListAppender<ILoggingEvent>();
    log.start();
    root.addAppender(log);
    try {
      assertThat(test(PASSING).status()).isZero();
    } finally {
      root.detachAppender(log);
    }

    assertThat(log.list).noneMatch(line -> line.getLoggerName().startsWith("com.zaxxer.hikari"));
  }

  @Test
  void aFileSavedOnWindowsRunsTheSame() throws IOException {
    write("tally.yaml", PROGRAM);
    Path file = write("Tally.TEST.YML", "\uFEFF" + PASSING.replace("\n", "\r\n\r\n"));
    assertThat(test(file).text()).contains("1 passed, 0 failed");
  }

  @Test
  void aFileUnderTestsFindsTheFolderThatHoldsIt() throws IOException {
    write("tally/program.yaml", PROGRAM);
    assertThat(test(write("tally/tests/counting.yaml", PASSING)).text())
        .contains("1 passed, 0 failed");
  }

  @Test
  void findingNoScenarioIsNoSuccess() throws IOException {
    assertThat(test(write("tally.yaml", PROGRAM)))
        .matches(run -> run.status() == 1 && run.text().contains("has no scenarios"));
    assertThat(test(folder.resolve("gone.yaml")))
        .matches(run -> run.status() == 1 && run.text().contains("no such file"));
  }

  private Run test(String scenarios) throws IOException {
    write("tally.test.yaml", scenarios);
    return test(write("tally.yaml", PROGRAM));
  }

  private Path write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private static Run test(Path path) {
    var text = new StringWriter();
    var out = new PrintWriter(text);
    return new Run(Main.run(Map.of(), out, out, "test", path.toString()), text.toString());
  }
}
