package dev.docket.internal.cli.program;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "init",
    description = "Writes a small program and its scenarios to start from. It overwrites nothing.",
    footer = {"%nExample:", "  docket init shop && docket test shop"})
public final class InitCommand implements Runnable {
  private static final List<String> FILES = List.of("shop.yaml", "shop.test.yaml");

  @Mixin private Terminal terminal;

  @Parameters(
      paramLabel = "DIR",
      arity = "0..1",
      description = "Made if it is missing. Default: this folder.")
  private Path folder = Path.of("");

  @Override
  public void run() {
    for (String name : FILES) {
      if (Files.exists(folder.resolve(name), LinkOption.NOFOLLOW_LINKS)) {
        throw new CommandFailure(folder.resolve(name) + " exists. Nothing was written.");
      }
    }
    FILES.forEach(this::write);
    terminal.line("");
    terminal.line(folder.toString().isEmpty() ? "Next:" : "Next, in " + folder + ":");
    terminal.line("  docket test shop.yaml");
    terminal.line("  docket serve --blueprint shop.yaml");
  }

  private void write(String name) {
    Path file = folder.resolve(name);
    try (InputStream content =
        requireNonNull(InitCommand.class.getResourceAsStream("starter/" + name))) {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.copy(content, file);
    } catch (IOException failure) {
      throw new CommandFailure(file + ": cannot be written (" + failure + ")", failure);
    }
    terminal.line("Wrote " + file);
  }
}
