package dev.docket.internal.cli.program;

import dev.docket.fixtures.scenario.ScenarioRunner;
import dev.docket.fixtures.scenario.Verdict;
import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.cli.connection.PluginOptions;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "test",
    description =
        "Runs a program's scenarios, each on a throwaway store. No effect leaves the process.",
    footer = {
      "%nExamples:",
      "  docket test shop.yaml        runs shop.test.yaml",
      "  docket test shop/            runs every *.test.yaml in it, and all under tests/",
      "  docket test shop/ --only refund"
    })
public final class TestCommand implements Callable<Integer> {
  @Mixin private Terminal terminal;
  @Mixin private PluginOptions plugins;

  @Parameters(paramLabel = "PATH", description = "A program's file or folder, or a scenario file.")
  private Path path;

  @Option(
      names = "--only",
      paramLabel = "TEXT",
      description = "Runs the scenarios whose names hold this text.")
  private String only = "";

  private @Nullable Path file;
  private int passed;
  private int failed;

  @Override
  public Integer call() {
    try {
      new ScenarioRunner(
              MemorySandbox::new,
              name -> CaseFolding.fold(name).contains(CaseFolding.fold(only)),
              plugins.load())
          .run(path, this::print);
    } catch (IOException failure) {
      throw new CommandFailure(
          "Cannot look for scenarios in " + path + ": " + failure.getMessage(), failure);
    }
    if (passed + failed == 0) {
      throw new CommandFailure(
          only.isEmpty()
              ? path
                  + " has no scenarios. Write them in NAME.test.yaml beside the program, or under tests/ in its folder."
              : "No scenario's name holds '" + only + "'.");
    }
    terminal.line(passed + " passed, " + failed + " failed");
    return ExitStatus.of(failed == 0);
  }

  private void print(Verdict verdict) {
    if (!verdict.file().equals(file)) {
      file = verdict.file();
      terminal.line(file.toString());
    }
    terminal.line((verdict.passed() ? "  ok    " : "  FAIL  ") + verdict.scenario());
    verdict.failures().forEach(failure -> terminal.line("        " + failure));
    if (verdict.passed()) {
      passed++;
    } else {
      failed++;
    }
  }
}
