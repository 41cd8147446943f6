package dev.docket.bench;

import static dev.docket.bench.PlainAxonAccount.require;

import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionRequest;
import dev.docket.action.ExecuteActions;
import dev.docket.audit.GetSubject;
import dev.docket.deployment.ApplyDeployment;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.json.Json;
import dev.docket.jdbc.Location;
import dev.docket.query.AsOf;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketRuntime;
import dev.docket.runtime.DocketSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.springframework.util.FileSystemUtils;

/** Times erasures in a log and in one ten times as long, for subjects of two sizes. */
final class ErasureBench {
  private static final int RECORDS = Integer.getInteger("records", 200_000);
  private static final int CALLS = 2;
  private static final int SUBJECTS = CALLS * (Measurements.ROUNDS + 1);
  private static final List<Integer> SIZES = List.of(10, 100);
  private static final int RECORDS_PER_REFUSAL = 50;
  private static final int IN_FLIGHT = 200;
  private static final Actor CLERK = Actor.of("cleo", "bench", "clerk", Roles.ADMIN, Roles.AUDITOR);
  private static final String PROGRAM =
      """
      blueprint: shop
      roles: [clerk]
      modules:
        s:
          entities:
            customer:
              facets:
                identity:
                  fields:
                    name: {type: string, required: true, personal: true}
                  actions:
                    create: {roles: [clerk]}
                    erase: {roles: [clerk]}
            invoice:
              facets:
                identity:
                  fields:
                    customer: {type: ref, to: customer, required: true}
                    address: {type: string, personal: customer}
                  actions:
                    create: {roles: [clerk]}
              projections:
                list: {roles: [clerk], fields: [address], history: true}
      """;

  private ErasureBench() {}

  static void run(LocalPostgres postgres) throws Exception {
    Path work = Files.createTempDirectory("docket-bench-");
    try {
      Measurements.table("Erasure", "A tenth of the log", "The whole", "Ratio");
      String only = System.getProperty("only", "");
      if (!only.equals("h2")) {
        compare(
            "PostgreSQL",
            Location.url(postgres.newDatabase()),
            Location.url(postgres.newDatabase()),
            RECORDS);
      }
      if (!only.equals("postgres")) {
        compare(
            "H2",
            Location.folder(work.resolve("short")),
            Location.folder(work.resolve("long")),
            RECORDS / 2);
      }
    } finally {
      FileSystemUtils.deleteRecursively(work);
    }
  }

  private static void compare(String database, Location small, Location large, int records)
      throws Exception {
    try (var shorter = new Shop(small, records / 10);
        var longer = new Shop(large, records)) {
      for (int size : SIZES) {
        Measurements.compare(
            Measurements.text("%s, %,d records, %d the subject's", database, records, size),
            CALLS,
            () -> shorter.eraseNext(size),
            () -> longer.eraseNext(size));
      }
      shorter.requireErased();
      longer.requireErased();
    }
  }

  /** A log through whose whole length each subject's invoices are spread. */
  private static final class Shop implements AutoCloseable {
    private final DocketRuntime docket;
    private final List<CompletableFuture<ActionRecord>> inFlight = new ArrayList<>();
    private int sent;
    private int erased;

    Shop(Location location, int records) {
      docket = DocketRuntime.start(DocketSettings.of(location));
      docket.call(ApplyDeployment.of(CLERK, PROGRAM, "first"));
      Bench.note("writing " + records + " records");
      int rounds = SIZES.get(SIZES.size() - 1);
      for (int round = 0; round < rounds; round++) {
        for (int size : SIZES) {
          for (int subject = 0; subject < SUBJECTS && round % (rounds / size) == 0; subject++) {
            addRecord(size + "-" + subject, round == 0);
          }
        }
        for (int other = 0; sent < (long) records * (round + 1) / rounds; other++) {
          if (sent % RECORDS_PER_REFUSAL == 0) {
            send(ActionCommand.of("s.customer.create", null, Map.of("nom", "Typo " + sent)));
          } else {
            addRecord("other-" + round + "-" + other / 10, other % 10 == 0);
          }
        }
      }
      long position = inFlight.get(inFlight.size() - 1).join().position();
      // The history tables are filled, so that each erasure has to clear them too.
      docket.call(
          new RunQuery(
              CLERK, QueryRequest.of("s.invoice", "list").at(new AsOf.Position(position))));
      require(report("10-0").contains("Street of"), "A subject has no values");
    }

    private void addRecord(String customer, boolean isNew) {
      send(
          isNew
              ? ActionCommand.of("s.customer.create", customer, Map.of("name", "Name " + customer))
              : ActionCommand.of(
                  "s.invoice.create",
                  "i" + sent,
                  Map.of("customer", customer, "address", sent + " Street of " + customer)));
    }

    private void send(ActionCommand command) {
      if (inFlight.size() == IN_FLIGHT) {
        inFlight.forEach(CompletableFuture::join);
        inFlight.clear();
      }
      Actor sender = Actor.of("clerk" + sent / 10_000, CLERK.tenant(), "clerk");
      inFlight.add(docket.submit(new ExecuteActions(sender, ActionRequest.of(command))));
      sent++;
    }

    void eraseNext(int size) {
      var erase = ActionCommand.of("s.customer.erase", size + "-" + erased++ % SUBJECTS, Map.of());
      require(
          docket.call(new ExecuteActions(CLERK, ActionRequest.of(erase))).error() == null,
          "An erase was refused");
    }

    void requireErased() {
      SIZES.forEach(size -> require(!report(size + "-0").contains("Street of"), "A value is left"));
    }

    private String report(String customer) {
      return Json.text(docket.call(new GetSubject(CLERK, "s.customer", customer, null, 100)));
    }

    @Override
    public void close() {
      docket.close();
    }
  }
}
