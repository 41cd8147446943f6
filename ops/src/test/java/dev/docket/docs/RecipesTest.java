package dev.docket.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.cli.CommandResult;
import dev.docket.internal.server.Server;
import dev.docket.internal.token.SharedKey;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.api.AutoCloseableSoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Follows the page of recipes from top to bottom, on one server. */
class RecipesTest {
  private static final Path PAGE = Shared.root().resolve("docs/write/recipes.md");
  private static final Pattern BLOCK = Pattern.compile("(?ms)^```(\\w+)\n(.*?)^```$");
  private static final Pattern WORD = Pattern.compile("(?:[^ ']|'[^']*')+");
  private static final int MAX_INDENT = 20;

  @TempDir Path folder;

  @Test
  void eachRecipePrintsWhatThePageShows() throws IOException {
    Path program = folder.resolve("billing.yaml");
    Path data = folder.resolve("data");
    String page = Files.readString(PAGE);
    assertThat(Arrays.stream(page.split("\n## ")).skip(1))
        .isNotEmpty()
        .allSatisfy(recipe -> assertThat(recipe).contains("```sh", "```text"));
    try (var outputs = new AutoCloseableSoftAssertions();
        Server server =
            Server.startIsolated(Map.of("docket.data", data.toString(), "server.port", "0"))) {
      Actor reader = Actor.of("mia", "default", "clerk", Roles.AUDITOR, Roles.ADMIN);
      String token = SharedKey.inFolder(data).sign(reader, Instant.now().plusSeconds(600));
      Map<String, String> environment = Map.of("DOCKET_URL", server.url(), "DOCKET_TOKEN", token);
      String printed = "";
      for (MatchResult block : BLOCK.matcher(page).results().toList()) {
        String text = block.group(2);
        switch (block.group(1)) {
          case "yaml" -> Files.writeString(program, text);
          case "diff" -> Files.writeString(program, patch(Files.readString(program), text));
          case "sh" ->
              printed = text.lines().map(line -> run(line, environment)).collect(joining());
          default -> outputs.assertThat(printed).matches(pattern(text));
        }
      }
    }
  }

  private String run(String line, Map<String, String> environment) {
    Map<String, Object> expansions =
        Map.of(
            "$DOCKET_URL", environment.get("DOCKET_URL"),
            "billing.yaml", folder.resolve("billing.yaml"));
    Object[] words =
        WORD.matcher(line)
            .results()
            .skip(1)
            .map(word -> expansions.getOrDefault(word.group(), word.group().replace("'", "")))
            .toArray();
    CommandResult result = CommandResult.in(environment, words);
    assertThat(result.status()).as("%s%n%s%s", line, result.out(), result.err()).isZero();
    return result.out();
  }

  /**
   * Blank lines separate the hunks, each of which leaves out the indentation that its lines share.
   */
  private static String patch(String program, String diff) {
    String patched = program;
    for (String hunk : diff.split("\n\n")) {
      String text = patched;
      List<Integer> indents =
          IntStream.range(0, MAX_INDENT)
              .filter(indent -> text.contains(side(hunk, "+", indent)))
              .boxed()
              .toList();
      assertThat(indents).as(hunk).hasSize(1);
      patched = text.replace(side(hunk, "+", indents.get(0)), side(hunk, "-", indents.get(0)));
    }
    return patched;
  }

  private static String side(String hunk, String without, int indent) {
    return hunk.lines()
        .filter(line -> !line.startsWith(without))
        .map(line -> " ".repeat(indent) + line.substring(1) + "\n")
        .collect(joining("", "\n", ""));
  }

  /** An ellipsis stands for anything within a line, or alone for any number of lines. */
  private static String pattern(String shown) {
    return shown
        .lines()
        .map(
            line ->
                line.equals("…")
                    ? "(?:.*\n)*"
                    : Pattern.quote(line).replace("…", "\\E.*\\Q") + "\n")
        .collect(joining());
  }
}
