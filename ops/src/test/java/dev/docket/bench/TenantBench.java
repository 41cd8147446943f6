package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.audit.RecordFilter;
import dev.docket.audit.SearchRecords;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.jdbc.Location;
import dev.docket.maintenance.GetJob;
import dev.docket.maintenance.Job;
import dev.docket.maintenance.ListTenants;
import dev.docket.maintenance.StartRemoval;
import dev.docket.query.AsOf;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** Times the export and the removal of a tenant, and of one ten times as large. */
final class TenantBench {
  private static final int RECORDS = Integer.getInteger("records", 50_000);
  private static final int IN_FLIGHT = 200;
  private static final Duration PAUSE = Duration.ofMillis(10);
  private static final Actor ADMIN = Actor.of("ada", "operations", Roles.ADMIN);
  private static final String PROGRAM =
      """
      blueprint: shop
      roles: [clerk]
      modules:
        s:
          entities:
            invoice:
              facets:
                identity:
                  fields: {address: {type: string}}
                  actions: {create: {roles: [clerk]}}
              projections:
                list: {roles: [clerk], fields: [address], history: true}
      """;

  private TenantBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    try {
      Measurements.table(
          "Tenant",
          "Export, s",
          "Removal, s",
          "Another tenant's write meanwhile: median, longest, ms");
      String only = System.getProperty("only", "");
      for (int records : List.of(RECORDS / 10, RECORDS)) {
        if (!only.equals("h2")) {
          measure("PostgreSQL", Location.url(postgres.newDatabase()), records);
        }
        if (!only.equals("postgres")) {
          measure("H2", Location.folder(work.resolve("h2-" + records)), records);
        }
      }
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private static void measure(String database, Location location, int records) throws Exception {
    try (var docket = DocketRuntime.start(DocketSettings.of(location))) {
      fill(docket, records);
      double export =
          Measurements.seconds(
              () -> docket.exportTenant(ADMIN, "leaving", OutputStream.nullOutputStream()));
      List<Double> writes = new ArrayList<>();
      double removal =
          Measurements.seconds(
              () -> {
                Job job = docket.call(new StartRemoval(ADMIN, "leaving"));
                for (;
                    job.state() == Job.State.RUNNING;
                    job = docket.call(new GetJob(ADMIN, job.jobId()))) {
                  writes.add(
                      1_000
                          * Measurements.seconds(
                              () -> docket.call(create("staying", records + writes.size()))));
                  Thread.sleep(PAUSE.toMillis());
                }
                require(job.error() == null, "The removal failed");
              });
      Collections.sort(writes);
      Measurements.row(
          Measurements.text("%s, %,d records", database, records),
          Measurements.text("%.2f", export),
          Measurements.text("%.2f", removal),
          Measurements.text(
              "%.0f, %.0f", writes.get(writes.size() / 2), writes.get(writes.size() - 1)));
    }
  }

  /** Two tenants write in turn, and every asynchronous read model is filled. */
  private static void fill(DocketRuntime docket, int records) {
    docket.call(ApplyDeployment.of(ADMIN, PROGRAM, "first"));
    Bench.note("writing " + 2 * records + " records");
    long position = 0;
    for (int from = 0; from < records; from += IN_FLIGHT / 2) {
      for (CompletableFuture<ActionRecord> answer :
          IntStream.range(from, from + IN_FLIGHT / 2)
              .boxed()
              .flatMap(n -> Stream.of(create("leaving", n), create("staying", n)))
              .map(docket::submit)
              .toList()) {
        position = answer.join().position();
      }
    }
    var auditor = Actor.of("aud", "leaving", "clerk", Roles.AUDITOR);
    docket.call(
        new RunQuery(
            auditor, QueryRequest.of("s.invoice", "list").at(new AsOf.Position(position))));
    docket.call(new SearchRecords(auditor, RecordFilter.ANY, null, 1));
    docket.call(new ListTenants(ADMIN));
  }

  private static ExecuteActions create(String tenant, int n) {
    return new ExecuteActions(
        Actor.of("clerk" + n / 1_000, tenant, "clerk"),
        ActionRequest.of(
                ActionCommand.of(
                    "s.invoice.create", "i" + n, Map.of("address", n + " High Street")))
            .withKey("k" + n));
  }
}
