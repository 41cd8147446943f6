package dev.docket.bench;

import dev.docket.identity.Actor;
import dev.docket.internal.action.instance.InstanceEvent;
import dev.docket.internal.action.instance.InstanceStream;
import dev.docket.internal.assembly.DocketAssembly;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.query.QueryService;
import dev.docket.jdbc.Location;
import dev.docket.query.QueryRecord;
import dev.docket.query.QueryRequest;
import dev.docket.query.RunQuery;
import dev.docket.runtime.DocketSettings;
import dev.docket.source.ProgramSource;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * A runtime with one tenant's invoices, for the benchmarks of queries. The real projector fills the
 * tables from events that are never logged, which saves most of the time. Queries skip the cache.
 */
final class SalesTables implements AutoCloseable {
  static final Actor CLERK = Actor.of("cleo", "bench", "clerk");
  static final QueryRequest INVOICES = QueryRequest.of("sales.invoice", "list");

  /** In ten rows, whatever the size. */
  static final String RARE_WORD = "Quixoté";

  private static final int ROWS_PER_CUSTOMER = 100;
  private static final int ROWS_PER_COMMIT = 2_000;
  private static final List<String> COUNTRIES =
      List.of("Brazil", "Canada", "Éire", "France", "India", "Österreich", "Türkiye", "USA");
  private static final String PROGRAM =
      """
      blueprint: sales
      roles: [clerk]
      timeZone: Europe/Berlin
      modules:
        sales:
          entities:
            customer:
              facets:
                identity:
                  fields: {name: {type: string}}
            invoice:
              indexes: [[total], [status, issuedOn]]
              facets:
                identity:
                  fields:
                    title: {type: string}
                    customer: {type: ref, to: sales.customer}
                    country: {type: string}
                    status: {type: enum, choices: [open, late, paid]}
                    total: {type: decimal, scale: 2}
                    issuedOn: {type: date}
                    paidAt: {type: timestamp}
              projections:
                list:
                  roles: [clerk]
                  fields: [title, customer, customer.name, country, status, total, issuedOn, paidAt]
                  search: [title, customer.name]
                  sort: [title]
      """;

  private final DocketAssembly runtime;
  private final QueryService queries;
  private final SplittableRandom random = new SplittableRandom(1);

  SalesTables(Location location, int rows) {
    runtime = DocketAssembly.start(DocketSettings.of(location));
    runtime.deployFile(ProgramSource.ofText("sales.yaml", PROGRAM));
    queries = new QueryService(store(), runtime.asyncModels(), Clock.systemUTC(), 0);
    double start = System.nanoTime();
    store().runJob(job -> fill(job, rows));
    Bench.note(
        Measurements.text("filled %,d rows in %.0f s", rows, (System.nanoTime() - start) / 1e9));
  }

  QueryRecord query(QueryRequest request) {
    return queries.run(new RunQuery(CLERK, request));
  }

  ReadStore store() {
    return runtime.engine().store();
  }

  @Override
  public void close() {
    runtime.close();
  }

  private Void fill(JobConnection job, int rows) {
    Program program = store().read(ReadSnapshot::program);
    ReadModelVersion version = store().read(snapshot -> snapshot.version(InstanceReadModel.MODEL));
    Projector projector = InstanceReadModel.MODEL.projector(job.sql(), version, program);
    for (int n = 0; n < rows; n++) {
      if (n % ROWS_PER_CUSTOMER == 0) {
        projector.apply(
            created(program, "sales.customer", n, Map.of("name", word() + " " + word())));
      }
      projector.apply(created(program, "sales.invoice", n, invoice(n, rows)));
      if (n % ROWS_PER_COMMIT == 0 || n == rows - 1) {
        projector.flush();
        job.commit();
      }
    }
    job.sql().execute("analyze");
    job.commit();
    return null;
  }

  /** One in ten has no total. */
  private Map<String, Object> invoice(int n, int rows) {
    LocalDate issued = LocalDate.of(2020, 1, 1).plusDays(random.nextInt(2_000));
    Map<String, Object> values = new HashMap<>();
    values.put("title", word() + (n % (rows / 10) == 0 ? " " + RARE_WORD : ""));
    values.put("customer", id(random.nextInt(n / ROWS_PER_CUSTOMER + 1) * ROWS_PER_CUSTOMER));
    values.put("country", COUNTRIES.get(random.nextInt(COUNTRIES.size())));
    values.put("status", List.of("open", "late", "paid").get(random.nextInt(3)));
    values.put("total", n % 10 == 3 ? null : BigDecimal.valueOf(random.nextInt(1_000_000), 2));
    values.put("issuedOn", issued);
    values.put(
        "paidAt", Instant.ofEpochSecond(issued.toEpochDay() * 86_400 + random.nextInt(5_000_000)));
    return values;
  }

  private String word() {
    var word = new StringBuilder();
    for (int syllable = 0; syllable < 3; syllable++) {
      word.append("bcdfghklmnprstvz".charAt(random.nextInt(16)))
          .append("aeéiou".charAt(random.nextInt(6)));
    }
    return word.toString();
  }

  static String id(int n) {
    return Integer.toString(10_000_000 + n);
  }

  private static LoggedEvent created(
      Program program, String name, int n, Map<String, Object> values) {
    Entity entity = program.blueprint().entity(name);
    EntityCodec codec = program.codec(entity);
    var row =
        new Row(
            entity,
            id(n),
            1,
            n,
            false,
            entity.slots().stream().map(field -> values.get(field.name())).toArray());
    return new LoggedEvent(
        n,
        new InstanceStream(CLERK.tenant(), codec.id(), row.id()).streamId(),
        0,
        Instant.EPOCH,
        null,
        new InstanceEvent.Created(name + ".identity.create", codec.write(row, field -> true)));
  }
}
