package dev.docket.internal.cli.generate;

import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.program.CheckCommand;
import dev.docket.source.ProgramSource;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import javax.lang.model.SourceVersion;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "generate",
    description = "Writes source code for a program's types.",
    synopsisSubcommandLabel = "LANGUAGE",
    subcommands = GenerateCommand.Java.class,
    footer = {
      "%nExamples:",
      "  docket generate java shop.yaml --package com.example.shop --out target/generated-sources/docket"
    })
public final class GenerateCommand {
  private GenerateCommand() {}

  @Command(
      name = "java",
      description =
          "Writes records for a program's commands, events and rows, and deletes those that it wrote before and no longer needs.",
      footer = {
        "%nExamples:",
        "  docket generate java shop.yaml --package com.example.shop --out src/main/java"
      })
  static final class Java implements Callable<Integer> {
    @Mixin private Terminal terminal;

    @Parameters(paramLabel = "PROGRAM", description = "A program's file or folder.")
    private Path program;

    @Option(
        names = "--package",
        required = true,
        paramLabel = "NAME",
        description = "The Java package, which takes one program's classes.")
    private String packageName;

    @Option(
        names = "--out",
        required = true,
        paramLabel = "DIR",
        description = "The root of the sources, under which the package's folder is made.")
    private Path out;

    @Override
    public Integer call() {
      if (!SourceVersion.isName(packageName) || !packageName.matches("[a-z][\\w.]*")) {
        throw new CommandFailure(
            "--package takes a name such as com.example.shop, in ASCII and with no Java keyword, not '%s'."
                .formatted(packageName));
      }
      LinkResult linking = Linker.compile(ProgramSource.read(program));
      if (linking instanceof LinkResult.Refused refused) {
        return CheckCommand.report(terminal, refused, false);
      }
      Map<String, String> sources = new JavaGenerator(linking.orElseThrow(), packageName).sources();
      Path folder = out.resolve(packageName.replace('.', '/'));
      try {
        new PackageFolder(folder, packageName).replaceGenerated(sources);
      } catch (IOException failure) {
        throw new CommandFailure("Cannot write to " + folder + ": " + failure, failure);
      }
      terminal.line(folder + ": " + sources.size() + (sources.size() == 1 ? " class" : " classes"));
      return ExitStatus.OK;
    }
  }
}
