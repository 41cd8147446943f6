package dev.docket.internal.blueprint.corpus;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.docket.decision.Stage;
import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.compiler.ExpressionCompiler;
import dev.docket.internal.blueprint.source.ParsedSource;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.json.Json;
import dev.docket.link.Installed;
import dev.docket.source.ProgramSource;
import dev.docket.testing.Shared;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/**
 * Stored programs must link, and decide as they did, for ever. The corpus holds programs and
 * expressions with their answers in each language version. Those of version 1 were written by the
 * first release.
 *
 * <p>Never edit an answer. If this test fails, put the change under a new {@link LanguageVersion},
 * or make it a deployment check. To cover a new feature, append to the inputs, or add a program
 * with the first version that has the feature. Running with {@code -Dcorpus.extend=true} then
 * appends the missing answers of the latest version.
 */
class FrozenCorpusTest {
  private static final Path CORPUS =
      Shared.root().resolve("core/src/test/resources/dev/docket/internal/blueprint/corpus");
  private static final String EXPRESSIONS = "expressions";

  /** Each part of the corpus, and the first version that has answers for it. */
  private static final Map<String, LanguageVersion> PARTS =
      Map.of(
          EXPRESSIONS,
          LanguageVersion.V1,
          "types",
          LanguageVersion.V1,
          "stages",
          LanguageVersion.V1,
          "lenient",
          LanguageVersion.V1,
          "functions",
          LanguageVersion.V2,
          "lookups",
          LanguageVersion.V2,
          "files",
          LanguageVersion.V2,
          "lists",
          LanguageVersion.V2);

  static Stream<Arguments> partsAndVersions() {
    return PARTS.keySet().stream()
        .sorted()
        .flatMap(
            part ->
                Stream.of(LanguageVersion.values())
                    .filter(language -> language.isAtLeast(PARTS.get(part)))
                    .map(language -> arguments(part, language)));
  }

  @ParameterizedTest
  @MethodSource("partsAndVersions")
  void everyAnswerIsAsItWas(String part, LanguageVersion language) throws IOException {
    List<String> answers =
        part.equals(EXPRESSIONS)
            ? ExpressionCorpus.answers(lines("expressions.txt"), language)
            : ProgramCorpus.answers(stored(part), lines(part + ".requests.ndjson"), language);
    Path file = CORPUS.resolve("%s.v%d.ndjson".formatted(part, language.number()));
    boolean isLatest = language == LanguageVersion.LATEST;
    if (isLatest && Boolean.getBoolean("corpus.extend")) {
      int known = Files.exists(file) ? Files.readAllLines(file).size() : 0;
      Files.write(
          file,
          answers.subList(known, answers.size()),
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    }
    List<String> frozen = Files.readAllLines(file);

    // An older version has no answers for inputs that were appended after it.
    assertThat(frozen).hasSizeBetween(isLatest ? answers.size() : 1, answers.size());
    for (int line = 0; line < frozen.size(); line++) {
      assertThat(Json.parse(answers.get(line)))
          .as("%s:%d", file.getFileName(), line + 1)
          .isEqualTo(Json.parse(frozen.get(line)));
    }
  }

  @Test
  void everyFunctionAndMacroIsCalled() throws IOException {
    Set<String> called =
        Pattern.compile("((?:\\b(?:math|lists|strings|cel)\\.)?\\w+)\\(")
            .matcher(String.join("\n", lines("expressions.txt")) + stored("lookups"))
            .results()
            .map(call -> call.group(1))
            .collect(toSet());

    assertThat(called).containsAll(ExpressionCompiler.functionNames());
  }

  @Test
  void everyFieldTypeIsDeclared() {
    assertThat(programs().flatMap(part -> stored(part).findValuesAsString("type").stream()))
        .containsAll(FieldTypeReader.OPTIONS.keySet());
  }

  @Test
  void everyStageRefusesARequest() throws IOException {
    Stream<String> stages =
        lines("stages.v%d.ndjson".formatted(LanguageVersion.LATEST.number())).stream()
            .map(answer -> Json.parse(answer).path("stage").asString(""));

    assertThat(stages).containsAll(Stream.of(Stage.values()).map(Stage::wireName).toList());
  }

  @Test
  void aStoredProgramLinksThoughItCouldNotBeDeployedAgain() {
    JsonNode stored = stored("lenient");

    assertThat(new Linker(Installed.BUILT_IN).link(ProgramSource.ofJson(stored)))
        .isInstanceOf(LinkResult.Refused.class);
    assertThat(Linker.relink(stored).actions()).containsKey("old.word.identity.accent");
  }

  private static Stream<String> programs() {
    return PARTS.keySet().stream().filter(part -> !part.equals(EXPRESSIONS));
  }

  private static JsonNode stored(String program) {
    return ParsedSource.of(ProgramSource.read(CORPUS.resolve(program + ".yaml"))).root().toJson();
  }

  private static List<String> lines(String file) throws IOException {
    return Files.readAllLines(CORPUS.resolve(file));
  }
}
