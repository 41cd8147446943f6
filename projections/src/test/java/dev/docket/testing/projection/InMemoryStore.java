package dev.docket.testing.projection;

import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.deployment.DeploymentJournal;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogTail;
import dev.docket.internal.log.writer.BatchStore;
import dev.docket.internal.log.writer.Sequencer;
import dev.docket.internal.log.writer.WriterGateway;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ProgramCache;
import dev.docket.internal.projection.engine.ProgressListener;
import dev.docket.internal.projection.engine.ReadModel;
import dev.docket.internal.projection.engine.ReadModelCatalog;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.engine.ReadStore;
import dev.docket.internal.projection.engine.Rebuilder;
import dev.docket.internal.projection.engine.SpeculationPolicy;
import dev.docket.internal.projection.engine.WriterReadModels;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;

/**
 * The storage port for tests: read models in an H2 database in memory, over an {@link InMemoryLog}.
 * Only the tables are transactional, so a test must not write while another of its threads reads.
 */
public final class InMemoryStore implements ReadStore, AutoCloseable {
  private static final String CATALOG_TABLES =
      """
      create table docket_read_model (
        name varchar primary key, edition bigint, shape varchar, table_count integer);
      create table docket_trailing_model (
        name varchar primary key, edition bigint, shape varchar, table_count integer, position bigint)
      """;

  private final String url =
      "jdbc:h2:mem:" + UUID.randomUUID() + ";DATABASE_TO_LOWER=TRUE;OPTIMIZE_REUSE_RESULTS=FALSE";
  private final InMemoryLog log = new InMemoryLog();
  private final ProgramCache programs = new ProgramCache();
  private final LogTail tail = new LogTail();
  private final DSLContext writerSql = DSL.using(connect(), SQLDialect.H2);
  private final Clock clock;
  private final WriterReadModels writerModels;
  private final Sequencer sequencer = new Sequencer(new SwapBatches(), 16);
  private final Rebuilder rebuilder;
  private volatile ReadModelCatalog catalog = new ReadModelCatalog(0, Program.NONE, Map.of());

  /** Starts with an empty log, and empty tables for the models. */
  public InMemoryStore(Clock clock, List<ReadModel<?>> models) {
    this.clock = clock;
    writerSql.execute(CATALOG_TABLES);
    writerModels = new WriterReadModels(models, programs, new SpeculationPolicy(clock));
    rebuilder = new Rebuilder(this, new WriterGateway(sequencer), writerModels);
    sequencer.start();
    rebuilder.repair(ProgressListener.NONE);
  }

  public InMemoryLog log() {
    return log;
  }

  public ProgramCache programs() {
    return programs;
  }

  public Rebuilder rebuilder() {
    return rebuilder;
  }

  /** The read models as the writer has them. */
  public WriterReadModels writerModels() {
    writerModels.open(writerSql, log, catalog.epoch());
    return writerModels;
  }

  /** Appends one unit of work, applies it to the read models and commits. Returns the new head. */
  public long append(List<InMemoryLog.NewEvent> unit) {
    log.append(clock.instant(), unit).forEach(writerModels()::apply);
    commit();
    return log.head();
  }

  /**
   * Puts a program in force, and rebuilds the read models whose shape it changes. It makes none of
   * a deployment's checks.
   */
  public void deploy(Program next) {
    EffectiveBlueprint blueprint = next.blueprint();
    var journal =
        new DeploymentJournal(
            next.generation(), blueprint.revision(), blueprint.source(), next.layout());
    append(List.of(new InMemoryLog.NewEvent(DeploymentJournal.STREAM, journal)));
    writerModels.install(programs.latest(log), Map.of());
    commit();
    rebuilder.repair(ProgressListener.NONE);
  }

  @Override
  public <T> T read(Function<ReadSnapshot, T> reader) {
    return runJob(
        job ->
            reader.apply(
                new ReadSnapshot(job.sql(), log, tail.state().head(), 0, catalog, model -> {})));
  }

  @Override
  public <T> T streamingDerivedTables(ReadSnapshot snapshot, Supplier<T> statements) {
    snapshot.sql().execute("set lazy_query_execution true");
    return statements.get();
  }

  @Override
  public <T> T runJob(Function<JobConnection, T> job) {
    try (Connection connection = connect()) {
      return job.apply(new JobConnection(DSL.using(connection, SQLDialect.H2), log));
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  @Override
  public <T> T runExclusiveJob(Duration timeout, Function<JobConnection, T> job) {
    return runJob(job);
  }

  @Override
  public LogTail tail() {
    return tail;
  }

  /** The database ends with its last connection, which is the writer's. */
  @Override
  public void close() {
    sequencer.close();
    writerSql.connection(Connection::close);
  }

  private Connection connect() {
    try {
      Connection connection = DriverManager.getConnection(url);
      connection.setAutoCommit(false);
      return connection;
    } catch (SQLException failure) {
      throw new IllegalStateException(failure);
    }
  }

  private void commit() {
    writerModels.flush();
    writerSql.connection(Connection::commit);
    catalog = writerModels.catalog();
    tail.advance(0, log.markAt(log.head()).orElseThrow());
  }

  /** The batches in which a rebuild swaps its tables in. */
  private final class SwapBatches implements BatchStore, BatchStore.Commit {
    @Override
    public void begin() {
      writerModels();
    }

    @Override
    public boolean maySpeculate() {
      return false;
    }

    @Override
    public void beginSpeculatively(BooleanSupplier awaitPrevious) {
      throw new UnsupportedOperationException();
    }

    @Override
    public long position() {
      return log.head();
    }

    @Override
    public long bytes() {
      return 0;
    }

    @Override
    public Commit seal() {
      commit();
      return this;
    }

    @Override
    public RuntimeException abandon(RuntimeException failure) {
      writerSql.connection(Connection::rollback);
      writerModels.discard();
      return failure;
    }

    @Override
    public boolean attempt() {
      return true;
    }

    @Override
    public void resolve() {}
  }
}
