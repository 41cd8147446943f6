package dev.docket.internal.cli.action;

import dev.docket.bulk.BulkJob;
import dev.docket.bulk.ListSchedules;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.connection.ServerOptions;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.io.TextTable;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "schedules",
    description =
        "Lists the schedules with their last and next firings, or runs one now. It needs an operator's token.",
    footer = {
      "%nExamples, with DOCKET_URL and DOCKET_TOKEN set:",
      "  docket schedules",
      "  docket schedules --run billing.chase"
    })
public final class SchedulesCommand implements Callable<Integer> {

  @Mixin private Terminal terminal;
  @Mixin private ServerOptions server;

  @Option(
      names = "--run",
      paramLabel = "NAME",
      description =
          "Runs this schedule now, in your tenant, and waits for it. Its module may be left out.")
  private @Nullable String run;

  @Option(names = "--json", description = "Prints JSON.")
  private boolean json;

  @Override
  public Integer call() {
    ServerClient client = server.client().retryingWhileBusy();
    ListSchedules.Answer answer = client.get("/schedules", ListSchedules.Answer.class);
    if (run != null) {
      String name =
          new ManifestLookup(client, terminal)
              .inModule("schedule", run, answer.schedules(), ListSchedules.Entry::name)
              .name();
      String path = "/schedules/" + ServerClient.encode(name) + "/run";
      // With a key, a retry while the server is busy cannot start a second job.
      BulkJob job =
          client
              .send("POST", path, null, "Idempotency-Key", UUID.randomUUID().toString())
              .as(BulkJob.class);
      return new JobPrinter(terminal, client, json).follow(job);
    }
    if (json) {
      terminal.json(answer);
    } else if (answer.schedules().isEmpty()) {
      terminal.note("The program has no schedules.");
    } else {
      print(answer.schedules());
    }
    return ExitStatus.OK;
  }

  private void print(List<ListSchedules.Entry> schedules) {
    var table = new TextTable().add("schedule", "cron", "last firing", "next firing", "last job");
    for (ListSchedules.Entry schedule : schedules) {
      ZoneId zone = ZoneId.of(schedule.timeZone());
      BulkJob job = schedule.lastJob();
      table.add(
          schedule.name(),
          schedule.cron(),
          local(schedule.lastAt(), zone),
          local(schedule.nextAt(), zone),
          job == null
              ? ""
              : "%s  %s  %s: %s"
                  .formatted(
                      local(job.firedAt(), zone),
                      job.jobId(),
                      job.status(),
                      JobPrinter.totals(job)));
    }
    table.print(terminal, "");
    if (schedules.stream()
        .flatMap(schedule -> Stream.ofNullable(schedule.lastJob()))
        .anyMatch(job -> job.refused() > 0)) {
      terminal.note("'docket jobs show ID' lists a job's refusals.");
    }
  }

  private static String local(@Nullable Instant time, ZoneId zone) {
    return time == null
        ? ""
        : time.truncatedTo(ChronoUnit.SECONDS).atZone(zone).toOffsetDateTime().toString();
  }
}
