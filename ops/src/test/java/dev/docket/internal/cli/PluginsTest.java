package dev.docket.internal.cli;

import static dev.docket.internal.cli.PluginJars.run;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.identity.Actor;
import dev.docket.internal.server.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Builds the manual's plugin into a jar, and uses it. */
class PluginsTest {
  private static final String PROGRAM =
      """
      blueprint: payees
      roles: [clerk]
      modules:
        bank:
          functions:
            FUNCTION
          entities:
            payee:
              facets:
                identity:
                  fields:
                    iban: {type: string, required: true}
                  actions:
                    create: {roles: [clerk], rules: {valid: {check: isIban(input.iban)}}}
      """;
  private static final String SCENARIOS =
      """
      actors: {cy: [clerk]}
      scenarios:
        Check digits count:
          - when: {as: cy, action: bank.payee.create, payload: {iban: GB82WEST12345698765432}}
          - given: [GIVEN]
            when: {as: cy, action: bank.payee.create, payload: {iban: GB83WEST12345698765432}}
            then: {outcome: RULE_FAILED}
      """;

  @TempDir static Path folder;
  private static Path plugins;
  private static Path program;

  @BeforeAll
  static void build() throws IOException {
    String manual =
        Files.readString(
            Path.of(System.getProperty("docket.root", ".."), "docs/write/functions.md"));
    Path source =
        Files.writeString(folder.resolve("IbanCheck.java"), find(manual, "(?s)```java\\n(.*?)```"));
    plugins = Files.createDirectory(folder.resolve("plugins"));
    PluginJars.build(
        source,
        Map.of(find(manual, "services/([\\w.]+)"), "acme.IbanCheck"),
        plugins.resolve("Acme.JAR"));
    Files.writeString(plugins.resolve("._Acme.jar"), "a file system's own");
    program =
        Files.writeString(
            folder.resolve("payees.yaml"),
            PROGRAM.replace("FUNCTION", find(manual, "(isIban: .*)")));
  }

  @Test
  void aProgramLinksAndDeploysOnlyWithItsPlugin() {
    Path data = folder.resolve("data");

    assertThat(CommandResult.of("check", program).out()).contains("'iban@1' is not installed");
    assertThat(CommandResult.of("check", program, "--plugins", plugins).status()).isZero();
    assertThat(
            CommandResult.in(
                    Map.of("DOCKET_PLUGINS", plugins.toString()), "deploy", program, "--data", data)
                .out())
        .contains("Generation 1 is in force");
  }

  @Test
  void aScenarioCallsThePluginOrAnswersForIt() throws IOException {
    Path scenarios = folder.resolve("payees.test.yaml");

    Files.writeString(scenarios, SCENARIOS.replace("GIVEN", ""));
    assertThat(CommandResult.of("test", program, "--plugins", plugins).out())
        .contains("1 passed, 0 failed");

    Files.writeString(
        scenarios,
        "functions: {iban@1: true}\n" + SCENARIOS.replace("GIVEN", "{functions: {iban@1: false}}"));
    assertThat(CommandResult.of("test", program).out()).contains("1 passed, 0 failed");
  }

  @Test
  void aServerCallsIt() {
    Map<String, String> settings =
        Map.of(
            "server.port", "0",
            "docket.data", folder.resolve("served").toString(),
            "docket.plugins", plugins.toString(),
            "docket.blueprint", program.toString());
    try (Server server = Server.startIsolated(settings)) {
      var create = ActionCommand.of("bank.payee.create", null, Map.of("iban", "GB00"));

      ActionRecord record =
          server
              .docket()
              .call(new ExecuteActions(Actor.of("cy", "t", "clerk"), ActionRequest.of(create)));

      assertThat(record.error().code()).isEqualTo("RULE_FAILED");
    }
  }

  @Test
  void aFolderThatCannotServeIsRefusedWithItsCause(@TempDir Path other) throws IOException {
    assertThat(errorOf(other.resolve("missing"))).contains("is not a folder");

    Path jar = Files.writeString(other.resolve("a.jar"), "cut short");
    assertThat(errorOf(other)).contains("a.jar is not a readable jar");

    Path classes = folder.resolve("classes");
    run("jar", "cf", jar.toString(), "-C", classes.toString(), "acme");
    assertThat(errorOf(other)).contains("lists an adapter");

    run("jar", "cf", jar.toString(), "-C", classes.toString(), "META-INF");
    assertThat(errorOf(other)).contains("acme.IbanCheck not found");
  }

  private static String errorOf(Path given) {
    return CommandResult.of("check", program, "--plugins", given).err();
  }

  private static String find(String text, String pattern) {
    return Pattern.compile(pattern).matcher(text).results().findFirst().orElseThrow().group(1);
  }
}
