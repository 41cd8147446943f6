package dev.docket.internal.blueprint.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.docket.internal.json.Json;
import dev.docket.source.Position;
import dev.docket.source.ProgramSource;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourceParserTest {
  @TempDir Path folder;

  @Test
  void yamlIsReadByTheCoreSchemaWithExactNumbers() {
    String text =
        "a: [no, on, 2026-03-01, 12:30, 010, 0x1F, 0.10000000000000000001, 1e3, +.5, True, ~, !!str 1, '${HOME}']\nb: ${HOME}";

    assertThat(json(parse("p.yaml", text)))
        .isEqualTo(
            "{\"a\":[\"no\",\"on\",\"2026-03-01\",\"12:30\",10,31,0.10000000000000000001,1000,0.5,true,null,\"1\",\"${HOME}\"],\"b\":\"${HOME}\"}");
  }

  @Test
  void aliasesAndMergeKeysAreExpanded() {
    assertThat(Json.parse(json(parse("p.yaml", "a: &x {p: 1, q: 2}\nb: *x\nc: {<<: *x, q: 3}"))))
        .isEqualTo(
            Json.parse(
                "{\"a\":{\"p\":1,\"q\":2},\"b\":{\"p\":1,\"q\":2},\"c\":{\"p\":1,\"q\":3}}"));
  }

  @Test
  void aDuplicateBesideAMergeKeyIsStillRefused() {
    assertThat(parse("p.yaml", "a: &x {p: 1}\nc: {<<: *x, q: 3, q: 4}").errors())
        .extracting(fault -> fault.position().toString())
        .containsExactly("p.yaml:2:19");
  }

  @Test
  void filesAreReadAsPeopleSaveThem() throws IOException {
    write("A.YAML", "\uFEFF---\r\n\r\na: >-\r\n  one\r\n  two\r\n...\r\n");
    write("b.Json", "\uFEFF{\r\n\t\"b\":\t{\"c\": 1.50}\r\n}\r\n");
    write("deep/c.yml", "b:\n  d: é");
    write("empty.yaml", "# Nothing yet.\n");
    Files.writeString(folder.resolve("wide.yaml"), "e: é", StandardCharsets.UTF_16);

    assertThat(json(read(folder)))
        .isEqualTo("{\"a\":\"one two\",\"b\":{\"c\":1.50,\"d\":\"é\"},\"e\":\"é\"}");
  }

  @Test
  void jsonWithTabsIsYamlToo() {
    assertThat(json(parse("text", "{\n\t\"a\": [\n\t\t1,\t2\n\t],\n\t\"b\":\t\"c\\/\"\n}\n")))
        .isEqualTo("{\"a\":[1,2],\"b\":\"c/\"}");
  }

  @Test
  void hiddenFilesAndScenariosAreLeftOut() throws IOException {
    write("tests/a.yaml", "a: 1");
    for (String other : List.of(".b.yaml", ".git/c.yaml", "d.Test.YAML", "tests/e.yaml", "f.md")) {
      write("tests/" + other, "other: 1");
    }

    assertThat(json(read(folder.resolve("tests")))).isEqualTo("{\"a\":1}");
  }

  @Test
  void filesMayRepeatOnlyWhatTheyAgreeOnAtTheTop() {
    var source =
        parseTexts(
            new TreeMap<>(
                Map.of(
                    "a.yaml",
                    "name: p\nzone: x\nm: {k: 1}",
                    "b.yaml",
                    "name: p\nzone: y\nm: {k: 1}")));

    assertThat(source.errors())
        .extracting(fault -> fault.position().toString(), SourceError::message)
        .containsExactly(
            tuple("b.yaml:2:1", "Duplicate key 'zone': it is already at a.yaml:2:1."),
            tuple("b.yaml:3:5", "Duplicate key 'k': it is already at a.yaml:3:5."));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          p.yaml | a: 1\\na: 2                 | 2:1  | Duplicate key 'a'
          p.json | {"a": 1,\\n "a": 2}         | 2:2  | Duplicate key 'a'
          p.yaml | a: [1\\nb: 2                | 2:2  | not valid YAML
          p.json | {"a": [1}                   | 1:9  | not valid JSON
          p.json | {"a": 1                     | 1:8  | not valid JSON
          p.json | {} {}                       | 1:4  | this is a second
          p.yaml | a: 1\\n---\\nb: 2           | 3:1  | this is a second
          p.yaml | - a                         | 1:1  | must hold a mapping
          p.yaml | a: ! has(self.b)            | 1:4  | Put the whole value in quotes
          p.yaml | a: !has(self.b)             | 1:4  | Put the whole value in quotes
          p.yaml | a: !!java.io.File [b]       | 1:4  | as a tag
          p.yaml | a: .inf                     | 1:4  | must be finite
          p.yaml | a: 1e999999999              | 1:4  | at most 100 digits
          p.yaml | {[a]: 1}                    | 1:2  | A key must be text
          p.yaml | a: &b {<<: *b}              | 1:4  | nested more than 64 deep
          p.yaml | a: {<<: 1}                  | 1:5  | takes a mapping
          p.yaml | a: b ? c : d                | 1:10 | put all of it in quotes
          p.yaml | a: "\\UFFFFFFFF"           | 1:1  | FFFFFFFF
          p.yaml | a: *b                       | 1:4  | undefined alias
          p.yaml | a: &b [*b]                  | 1:4  | nested more than 64 deep
          p.yaml | a: b\u0007c                 | 1:5  | U+0007
          """)
  void aBrokenFileGetsOneFaultInItsPlace(String name, String text, String place, String message) {
    List<SourceError> faults = parse(name, text.replace("\\n", "\n")).errors();

    assertThat(faults)
        .extracting(fault -> fault.position().toString())
        .containsExactly(name + ":" + place);
    assertThat(faults.get(0).message()).contains(message);
  }

  @Test
  void inputPastALimitIsRefused() {
    String doubling =
        IntStream.range(0, 40)
            .mapToObj(i -> "a%d: &a%d [*a%d, *a%d]\n".formatted(i + 1, i + 1, i, i))
            .collect(Collectors.joining());

    assertThat(fault("p.yaml", "a0: &a0 [x]\n" + doubling)).contains("more than 200000 values");
    assertThat(fault("p.yaml", "a0: &a0 " + "x".repeat(50_000) + "\n" + doubling))
        .contains("characters, with aliases expanded");
    assertThat(
            fault(
                "p.yaml", "a0: &a0 {x: 1}\n" + doubling.replace("[", "{<<: [").replace("]", "]}")))
        .contains("more than 200000 values");
    assertThat(fault("p.yaml", "[".repeat(100_000))).contains("64 deep");
    assertThat(fault("p.json", "[".repeat(100_000))).contains("64 deep");
    assertThat(fault("p.yaml", " ".repeat(ProgramSource.MAX_BYTES + 1)))
        .contains("at most 4194304 bytes");
  }

  @Test
  void whatCannotBeReadIsNamed() throws IOException {
    assertThat(read(folder).errors().get(0).message()).contains("holds no .yaml");
    assertThat(read(folder.resolve("none.yaml")).errors().get(0).message())
        .contains("no such file");
    Files.writeString(folder.resolve("old.yaml"), "a: café au lait", StandardCharsets.ISO_8859_1);
    assertThat(read(folder).errors())
        .containsExactly(
            new SourceError(
                new Position(folder.resolve("old.yaml").toString(), 1, 1),
                "The file is not UTF-8 text.",
                true));
  }

  @Test
  void anOffsetIsFoundAcrossQuotesAndFoldedLines() {
    var source = parse("p.yaml", "a: >-\n  x > 1\n  && y\nb: '''x'' + y'");

    assertThat(source.locate((SourceNode.Scalar) source.root().get("a"), 9))
        .isEqualTo(new Position("p.yaml", 3, 6));
    assertThat(source.locate((SourceNode.Scalar) source.root().get("b"), 6))
        .isEqualTo(new Position("p.yaml", 4, 13));
  }

  /** In the texts, _ stands for a no-break space and / for the end of a line. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "p.yaml|a:_b/c: d|1:3",
        "p.yaml|a: b/c:_d|2:3",
        "p.yaml|😀: 10_kg/a:/  b:_c|3:5",
        "p.yaml|a:/__b: c|2:1",
        "p.yaml|a: {b:_c}|1:7",
        "p.yaml|a: [b,_c]|1:7",
        "p.yaml|a:/  -_b|2:4",
        "p.yaml|a: b_|1:5",
        "p.yaml|a: b_# c|1:5",
        "p.yaml|a:_/  b: c|1:3",
        "p.json|{\"a\":_1}|1:6"
      })
  void aNoBreakSpaceInTheLayoutIsNamedWhereItStands(String name, String text, String place) {
    SourceError fault = parse(name, text.replace('_', '\u00A0').replace('/', '\n')).errors().get(0);
    assertThat(fault.message()).contains("no-break space");
    assertThat(fault.position()).hasToString(name + ":" + place);
  }

  @Test
  void aNoBreakSpaceInProseIsText() {
    assertThat(json(parse("p.yaml", "a: Note:\u00A010\u00A0kg\nb: '\u00A0'")))
        .isEqualTo("{\"a\":\"Note:\u00A010\u00A0kg\",\"b\":\"\u00A0\"}");
  }

  private static String fault(String name, String text) {
    return parse(name, text).errors().get(0).message();
  }

  private static String json(ParsedSource source) {
    assertThat(source.errors()).isEmpty();
    return Json.text(source.root().toJson());
  }

  private void write(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.writeString(folder.resolve(name), text);
  }

  private static ParsedSource parse(String name, String text) {
    return ParsedSource.of(ProgramSource.ofText(name, text));
  }

  private static ParsedSource parseTexts(Map<String, String> texts) {
    return ParsedSource.of(ProgramSource.ofTexts(texts));
  }

  private static ParsedSource read(Path path) {
    return ParsedSource.of(ProgramSource.read(path));
  }
}
