package dev.docket.internal.cli.action;

import dev.docket.bulk.BulkJob;
import dev.docket.bulk.ListBulkJobs;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.projection.bulk.JobReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "jobs",
    description = "Lists, shows and cancels jobs: those of 'act --where', and those of schedules.",
    synopsisSubcommandLabel = "COMMAND",
    subcommands = {JobsCommand.Listing.class, JobsCommand.Show.class, JobsCommand.Cancel.class},
    footer = {
      "%nExamples, with DOCKET_URL and DOCKET_TOKEN set:",
      "  docket jobs list --schedule billing.chase",
      "  docket jobs show 0195a1c2-7f3e-7b10-9a55-3c1d2e4f5a6b"
    })
public final class JobsCommand {

  private JobsCommand() {}

  @Command(
      name = "list",
      description = "Lists jobs, newest first: your own, or all to an operator or auditor.")
  static final class Listing implements Runnable {

    @Mixin private Terminal terminal;
    @Mixin private ServerOptions server;

    @Option(
        names = "--schedule",
        paramLabel = "NAME",
        description = "Only those of this module.schedule.")
    private @Nullable String schedule;

    @Option(
        names = "--limit",
        paramLabel = "N",
        description = "Default: " + JobReader.DEFAULT_LIMIT + ".")
    private int limit = JobReader.DEFAULT_LIMIT;

    @Option(names = "--before", paramLabel = "N", description = "Goes on from an earlier page.")
    private long before = Long.MAX_VALUE;

    @Option(names = "--json", description = "Prints the page as JSON.")
    private boolean json;

    @Override
    public void run() {
      String filter = schedule == null ? "" : "&schedule=" + ServerClient.encode(schedule);
      ListBulkJobs.Page page =
          server
              .client()
              .get("/jobs?limit=" + limit + "&before=" + before + filter, ListBulkJobs.Page.class);
      if (json) {
        terminal.json(page);
        return;
      }
      page.jobs().forEach(job -> terminal.line(JobPrinter.describe(job)));
      if (page.jobs().isEmpty()) {
        terminal.note("There are no such jobs.");
      } else if (page.next() != null) {
        terminal.note("For more, add --before " + page.next());
      }
    }
  }

  @Command(name = "show", description = "Prints a job's refusals so far, and its progress.")
  static final class Show implements Runnable {

    @Mixin private Terminal terminal;
    @Mixin private ServerOptions server;

    @Parameters(paramLabel = "ID", description = "The job's id.")
    private String id;

    @Option(names = "--all", description = "Prints the result for every instance.")
    private boolean all;

    @Option(
        names = "--json",
        description = "Prints each result, and then the job, as a line of JSON.")
    private boolean json;

    @Override
    public void run() {
      ServerClient client = server.client().retryingWhileBusy();
      new JobPrinter(terminal, client, json)
          .show(client.get(JobPrinter.path(id), BulkJob.class), !all);
    }
  }

  @Command(name = "cancel", description = "Stops a job. What it has committed stays.")
  static final class Cancel implements Runnable {

    @Mixin private Terminal terminal;
    @Mixin private ServerOptions server;

    @Parameters(paramLabel = "ID", description = "The job's id.")
    private String id;

    @Override
    public void run() {
      terminal.line(
          JobPrinter.describe(
              server.client().post(JobPrinter.path(id) + "/cancel", null, BulkJob.class)));
    }
  }
}
