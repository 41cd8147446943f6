package dev.docket.internal.projection.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.docket.internal.deployment.Program;
import dev.docket.testing.projection.InMemoryNode;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NarrowedActionsTest {
  private static final String PROGRAM =
      """
      blueprint: timers
      roles: [clerk]
      modules:
        m:
          entities:
            item:
              facets:
                identity:
                  fields:
                    level: {type: integer, default: 0}
                  actions:
                    create: {roles: [clerk]}
                    %s
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          false | raise | "docket:system" | by: {type: integer}
          false | raise | "docket:system" | by: {type: integer}, why: {type: string}
          true  | raise | "docket:system" | by: {type: integer}, why: {type: string, required: true}
          true  | raise | "docket:system" | by: {type: integer, min: 1}
          true  | raise | "docket:system" | step: {type: integer}
          true  | raise | clerk           | by: {type: integer}
          true  | lift  | "docket:system" | by: {type: integer}
          """)
  void anActionIsNarrowedIfItMayRefuseACommandThatItAccepted(
      boolean narrowed, String name, String role, String inputs) {
    Program current = link(Program.NONE, "raise", "\"docket:system\"", "by: {type: integer}");

    assertThat(NarrowedActions.between(current, link(current, name, role, inputs)))
        .isEqualTo(narrowed ? Set.of("m.item.identity.raise") : Set.of());
  }

  private static Program link(Program before, String name, String role, String inputs) {
    String action = "%s: {roles: [%s], input: {%s}, set: {level: 1}}".formatted(name, role, inputs);
    return InMemoryNode.link(before, PROGRAM.formatted(action));
  }
}
