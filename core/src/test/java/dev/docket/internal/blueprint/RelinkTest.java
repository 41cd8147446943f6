package dev.docket.internal.blueprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.docket.internal.blueprint.source.ParsedSource;
import dev.docket.source.ProgramSource;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What refuses a new program must not refuse the same program once it is in the log. */
class RelinkTest {
  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          lose: { => lose it: {}\\nlose: {
          card: {type: string, => card: {renamedFrom: card, type: string,
          default: 0, min: 0} => required: true}
          fee: self.fee + 0.5 => state: "'lost'", costly: true
          item.state == 'out' => item.state == 'otu'
          {on: today} => {on: "date('soon')"}
          self.fee > 10 => self.reader.name == ''
          lose: {roles: ["docket:system"], => lose: {
          adapter: action@1 => adapter: gone@1
          sort: [-fee] => sort: [lentOn]
          name: {type: string, => name: {maxLength: 2000000, type: string,
          delay: P90D => delay: P40000D
          """)
  void aDeploymentCheckDoesNotApply(String from, String to) {
    assertOnlyRelinks(LibraryProgram.edited(from, to));
  }

  @Test
  void aSizeLimitDoesNotApply() {
    String fields =
        IntStream.range(0, 200)
            .mapToObj("f%d: {type: date}\\n"::formatted)
            .collect(Collectors.joining());

    assertOnlyRelinks(LibraryProgram.edited("lentOn:", fields + "lentOn:"));
  }

  @Test
  void aProgramWithNoMeaningDoesNotRelink() {
    JsonNode stored = json(LibraryProgram.edited("title: name", "colour: red"));

    assertThatThrownBy(() -> Linker.relink(stored)).hasMessageContaining("Unknown key 'colour'");
  }

  private static void assertOnlyRelinks(String text) {
    assertThat(LibraryProgram.faults(text)).isNotEmpty();
    assertThat(Linker.relink(json(text)).entities()).containsOnlyKeys("desk.reader", "desk.loan");
  }

  private static JsonNode json(String text) {
    return ParsedSource.of(ProgramSource.ofText("library.yaml", text)).root().toJson();
  }
}
