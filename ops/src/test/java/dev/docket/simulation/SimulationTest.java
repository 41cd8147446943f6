package dev.docket.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The planted faults and then a world in one JVM, and the same world first in another. */
class SimulationTest {
  private static List<String> output;
  private static List<String> outputOfRepeat;

  @BeforeAll
  @Timeout(value = 8, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  static void simulate() {
    var repeat = CompletableFuture.supplyAsync(() -> run("--seed=1", "--histories=26"));
    output = run("--seed=1", "--histories=25", "--plant");
    outputOfRepeat = repeat.join();
  }

  @Test
  void everyHistoryPassesTheChecker() {
    assertThat(output).anyMatch(line -> line.startsWith("0 seeds failed"));
    assertThat(String.join("\n", output))
        .contains(
            "25  histories\n",
            "EXECUTE repeated",
            "deliveries",
            "events move.arrived",
            "faults at COMMIT");
  }

  @Test
  void aSeedRepeatsExactlyInAnotherProcessWhateverRanBefore() {
    assertThat(trace(outputOfRepeat, 1))
        .isEqualTo(trace(output, 1))
        .isNotEqualTo(trace(outputOfRepeat, 2));
  }

  @ParameterizedTest
  @EnumSource
  void theCheckerCatchesAPlantedFault(PlantedFault fault) {
    assertThat(output).anyMatch(line -> line.contains(" " + fault + " was caught"));
  }

  private static String trace(List<String> lines, int seed) {
    String start = "Seed " + seed + " passed, with the trace ";
    assertThat(lines).anyMatch(line -> line.startsWith(start));
    String line = lines.stream().filter(each -> each.startsWith(start)).findFirst().orElseThrow();
    return line.substring(start.length(), line.indexOf('.'));
  }

  private static List<String> run(String... arguments) {
    List<String> lines = new ArrayList<>();
    try {
      SimulationJvm.run(List.of(arguments), lines::add);
    } catch (IOException | InterruptedException failure) {
      throw new IllegalStateException(failure);
    }
    lines.forEach(System.out::println);
    return lines;
  }
}
