package dev.docket.internal.cli.action;

import static java.util.Objects.requireNonNullElse;

import dev.docket.bulk.BulkJob;
import dev.docket.bulk.BulkResult;
import dev.docket.bulk.ListBulkResults;
import dev.docket.bulk.PlanBulkJob;
import dev.docket.error.Problem;
import dev.docket.internal.cli.connection.ServerClient;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.ProgressBar;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.json.Json;
import dev.docket.internal.projection.bulk.JobReader;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Follows jobs and their dry runs on a server, and prints them. */
record JobPrinter(Terminal terminal, ServerClient client, boolean json) {

  private static final int PAGE = JobReader.MAX_LIMIT;
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

  static String path(String jobId) {
    return "/jobs/" + ServerClient.encode(jobId);
  }

  /** Waits for a job to end, and prints its refusals and totals. The status is OK if it did all. */
  int follow(BulkJob started) {
    String id = started.jobId();
    terminal.note(
        started.deduped()
            ? "This key has started job " + id + " already."
            : "Started job %s. It goes on if you leave: 'docket jobs cancel' stops it."
                .formatted(id));
    BulkJob job = started;
    try (ProgressBar bar = terminal.progress(job.action())) {
      for (long pauseMs = 20;
          job.status() == BulkJob.Status.RUNNING;
          pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE.toMillis())) {
        Thread.sleep(pauseMs);
        job = client.get(path(id), BulkJob.class);
        bar.reached(job.committed() + job.refused() + job.skipped(), job.total());
      }
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      throw new CommandFailure("Interrupted while waiting for job " + id + ".", interrupted);
    }
    show(job, true);
    return ExitStatus.of(job.status() == BulkJob.Status.DONE && job.refused() == 0);
  }

  /** Prints a job's refusals or all its results, and then the job. As JSON, each is one line. */
  void show(BulkJob job, boolean refusedOnly) {
    String route = path(job.jobId()) + "/results?refusedOnly=" + refusedOnly + "&limit=" + PAGE;
    Long after = 0L;
    while (after != null) {
      ListBulkResults.Page page = client.get(route + "&after=" + after, ListBulkResults.Page.class);
      for (BulkResult result : page.results()) {
        String record = result.recordId() == null ? "" : "  record " + result.recordId();
        print(result, result.id() + "  " + result.status() + describe(result.error()) + record);
      }
      after = page.next();
    }
    summary(job);
  }

  void summary(BulkJob job) {
    print(job, describe(job));
  }

  /** Prints each instance's verdict. The status is OK if none would refuse. */
  int dryRun(JsonNode request) {
    long accepted = 0;
    long refused = 0;
    String after = "";
    try (ProgressBar bar = terminal.progress("Dry run")) {
      while (after != null) {
        PlanBulkJob.Page page =
            client.post("/jobs/plan?limit=" + PAGE + after, request, PlanBulkJob.Page.class);
        for (PlanBulkJob.Result result : page.results()) {
          print(
              result,
              result.id()
                  + (result.ok() ? "  would commit" : "  would be refused")
                  + describe(result.error()));
          accepted += result.ok() ? 1 : 0;
          refused += result.ok() ? 0 : 1;
        }
        after = page.next() == null ? null : "&after=" + ServerClient.encode(page.next());
        bar.reached(accepted + refused, page.total());
      }
    }
    terminal.note(
        "%,d would commit and %,d would be refused. Nothing was changed."
            .formatted(accepted, refused));
    return ExitStatus.of(refused == 0);
  }

  static String describe(BulkJob job) {
    return "%s  %-9s  %s  %s by %s  %s%s"
        .formatted(
            job.jobId(),
            job.status(),
            requireNonNullElse(job.firedAt(), job.startedAt()).truncatedTo(ChronoUnit.SECONDS),
            requireNonNullElse(job.schedule(), job.action()),
            job.actor(),
            totals(job),
            describe(job.error()));
  }

  static String totals(BulkJob job) {
    return "%,d selected, %,d committed, %,d refused%s"
        .formatted(
            job.total(),
            job.committed(),
            job.refused(),
            job.skipped() == 0 ? "" : ", %,d skipped".formatted(job.skipped()));
  }

  private static String describe(@Nullable Problem error) {
    return error == null ? "" : "  " + error.code() + ": " + error.message();
  }

  private void print(Object value, String line) {
    terminal.line(json ? Json.text(value) : line);
  }
}
