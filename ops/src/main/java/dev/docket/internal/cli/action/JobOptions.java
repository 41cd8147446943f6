package dev.docket.internal.cli.action;

import dev.docket.bulk.BulkJob;
import dev.docket.discovery.ActionEntry;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.internal.cli.connection.ManifestLookup;
import dev.docket.internal.cli.io.ExitStatus;
import dev.docket.internal.cli.io.Terminal;
import dev.docket.internal.cli.query.FilterOptions;
import dev.docket.internal.json.Json;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** The flags by which {@code act} becomes a job over many instances, as a mixin. */
final class JobOptions {

  @Mixin private Terminal terminal;
  @Mixin private FilterOptions filters;

  @Option(
      names = "--all",
      description = "In place of an id: every instance that the projection shows you.")
  private boolean all;

  @Option(
      names = "--projection",
      paramLabel = "NAME",
      description =
          "The one that selects the instances. Default: list, or the only one that you may read.")
  private @Nullable String projection;

  @Option(
      names = "--resume",
      description = "Goes on with the job of --key, if it was cancelled or has failed.")
  private boolean resume;

  @Option(
      names = "--detach",
      description = "Prints the job once it has started, and does not wait for it.")
  private boolean detach;

  /** Whether the command is for many instances. */
  boolean given() {
    if (all && filters.given()) {
      throw terminal.usageError("Give --all or a filter, not both.");
    }
    boolean given = all || filters.given();
    if (!given && (projection != null || resume || detach)) {
      throw terminal.usageError("Say which instances, with --where, --filter, --search or --all.");
    }
    return given;
  }

  /** The request for a job, without its payload and key. */
  ObjectNode request(ManifestLookup manifest, ActionEntry action) {
    ProjectionEntry chosen = manifest.projection(manifest.entity(action.entity()), projection);
    ObjectNode request =
        Json.object()
            .put("action", action.action())
            .put("projection", chosen.projection())
            .put("resume", resume);
    filters.addTo(request, manifest, chosen);
    return request;
  }

  int start(JobPrinter printer, ObjectNode request) {
    BulkJob job = printer.client().post("/jobs", request, BulkJob.class);
    if (!detach) {
      return printer.follow(job);
    }
    printer.summary(job);
    return ExitStatus.OK;
  }
}
