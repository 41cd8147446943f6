package dev.docket.internal.cli.load;

import picocli.CommandLine.Option;

/** The mixin of the options that every load takes, whatever it reads. */
public final class LoadOptions {
  @Option(names = "--dry-run", description = "Checks the rows, and writes none.")
  private boolean dryRun;

  @Option(
      names = "--skip-existing",
      description = "Takes rows that another load brought for the same ones, and leaves them out.")
  private boolean skipExisting;

  @Option(
      names = "--json",
      description =
          "Prints {ok, created, new, present, entities, faults, notes} as JSON. With --action: {ok, applied, repeated, refused, rows, faults, notes}.")
  private boolean json;

  public boolean dryRun() {
    return dryRun;
  }

  public boolean skipExisting() {
    return skipExisting;
  }

  public boolean json() {
    return json;
  }
}
