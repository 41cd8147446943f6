package dev.docket.internal.cli;

import dev.docket.internal.cli.io.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "completion",
    description = "Prints a script that completes Docket's commands and flags in bash and zsh.",
    footer = {"%nExample, for ~/.bashrc or ~/.zshrc:", "  source <(docket completion)"})
final class CompletionCommand implements Runnable {
  enum Shell {
    BASH,
    ZSH
  }

  @Mixin private Terminal terminal;
  @Spec private CommandSpec spec;

  @Parameters(
      paramLabel = "SHELL",
      arity = "0..1",
      description = "bash or zsh. One script serves both.")
  @SuppressWarnings("UnusedVariable") // Taken, since other tools want the shell named.
  private Shell shell = Shell.BASH;

  @Override
  public void run() {
    CommandSpec root = spec.root();
    terminal.out().print(AutoComplete.bash(root.name(), root.commandLine()));
  }
}
