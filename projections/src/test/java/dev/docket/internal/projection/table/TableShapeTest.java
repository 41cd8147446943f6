package dev.docket.internal.projection.table;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.testing.projection.DepotModel;
import dev.docket.testing.projection.InMemoryNode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A deployment refills the tables exactly when they, or what they hold, would differ. */
class TableShapeTest {
  private static final Program FIRST = InMemoryNode.link(Program.NONE, DepotModel.PROGRAM);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          false | self.serial > 0             | self.serial > 1
          false | value: 1.005                | value: 2
          false | label: Full name            | label: Name
          false | title: {type: string}       | title: {type: string, maxLength: 20000}
          false | [Bolt, axle, Cog]           | [Bolt, axle, Cog, Nut]
          false | self.keeper.login == actor  | self.keeper.name == actor
          true  | value: 2}                   | value: 3}
          true  | self.serial * config.factor | self.serial + config.factor
          true  | integer, derive             | integer, max: 9, derive
          true  | && item.active              | && !item.active
          true  | sum: items.price            | sum: items.amount
          true  | price: {type: decimal, scale: 2} | price: {type: decimal, scale: 3}
          true  | unique: true                | unique: caseInsensitive
          true  | title: {type: string}       | title: {type: string, unique: true}
          true  | [kind], [keeper             | [amount], [keeper
          true  | [title, code, keeper.name]  | [title, kind, keeper.name]
          true  | blueprint:                  | locale: sv\\nblueprint:
          true  | sort: [price]               | sort: [-price]
          true  | amount: {type: integer}     | amount: {type: integer}\\n              extra: {type: date}
          """)
  void anEditChangesTheShapeOnlyIfItChangesTheTables(boolean changes, String before, String after) {
    assertThat(DepotModel.PROGRAM).contains(before);

    assertThat(isReshaped(DepotModel.PROGRAM.replace(before, after.translateEscapes())))
        .isEqualTo(changes);
  }

  @ParameterizedTest
  @CsvSource({"serial, aaa", "active, zzz", "code, aaa", "price, zzz", "title, aaa"})
  void aRenameKeepsTheShape(String before, String after) {
    String renamed =
        DepotModel.PROGRAM
            .replaceAll("(?<!format: )\\b" + before + "\\b", after)
            .replace(after + ": {type", after + ": {renamedFrom: " + before + ", type");

    assertThat(isReshaped(renamed)).isFalse();
  }

  /**
   * If this fails, every user's tables will be rebuilt when they upgrade. Change the file only if
   * that is needed.
   */
  @Test
  void theDescriptionOfEveryKindOfFieldIsPinned() throws IOException {
    assertThat(Json.parse(Json.text(TableShape.describe(everyType("", "")))))
        .isEqualTo(Json.parse(resource("every-type.shape.json")));
  }

  @Test
  void theStoredDigestIsPinned() throws IOException {
    assertThat(InstanceReadModel.MODEL.shape(everyType("", "")))
        .isEqualTo("fd6542289662c4829d58dac6f0345bf503e57490b4251431bece3a945917f569");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      minLength: 1          | minLength: 2
      maxLength: 20         | maxLength: 21
      "[a-z]+"              | "[a-y]+"
      min: 0,               | min: 1,
      max: 99,              | max: 98,
      min: 0.5              | min: 0.6
      max: 9.5              | max: 9.6
      choices: [low, high]  | choices: [low, high, top]
      value: 1.5            | value: 1.6
      value: [a, b]         | value: [a, c]
      """)
  void aComputedFieldsConstraintsAndConstantsAreInTheShape(String before, String after)
      throws IOException {
    assertThat(TableShape.of(everyType(before, after)))
        .isNotEqualTo(TableShape.of(everyType("", "")));
  }

  private static Program everyType(String before, String after) throws IOException {
    return InMemoryNode.link(Program.NONE, resource("every-type.yaml").replace(before, after));
  }

  private static String resource(String name) throws IOException {
    try (InputStream file = TableShapeTest.class.getResourceAsStream(name)) {
      return new String(file.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  private static boolean isReshaped(String yaml) {
    return !InstanceReadModel.MODEL
        .shape(InMemoryNode.link(FIRST, yaml))
        .equals(InstanceReadModel.MODEL.shape(FIRST));
  }
}
