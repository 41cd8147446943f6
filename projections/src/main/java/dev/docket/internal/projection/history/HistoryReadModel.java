package dev.docket.internal.projection.history;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.internal.action.instance.InstanceEventApplier;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.CanonicalJson;
import dev.docket.internal.json.Json;
import dev.docket.internal.log.ErasureEvent;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.projection.engine.AsyncReadModel;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.Projector;
import dev.docket.internal.projection.engine.ProjectorSet;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.StoredText;
import dev.docket.internal.projection.table.TableShape;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import tools.jackson.databind.node.ArrayNode;

/**
 * The read model of every instance after each record, as the program in force sees it. A table has
 * the columns of the current one, and a row for each range of the log in which they did not change.
 * Each {@link ProgramPeriod} adds tables with the values that an earlier program gave.
 */
public final class HistoryReadModel implements AsyncReadModel {
  public static final HistoryReadModel MODEL = new HistoryReadModel();

  /** Raise this when the same program would fill the tables differently. */
  private static final int CODE_VERSION = 3;

  private final Cache<Program, String> shapes = Caffeine.newBuilder().weakKeys().build();

  private HistoryReadModel() {}

  /**
   * Selects the rows that were valid at a position. A position inside a record shows none of that
   * record.
   */
  public static Condition validAt(String alias, long position) {
    return DSL.condition(
        "{0}.since <= {1} and {0}.till > {1}", DSL.name(alias), DSL.inline(position));
  }

  /** Selects each instance as it is now, or as it was before it was deleted. */
  public static Condition latest() {
    return DSL.condition("latest = true");
  }

  @Override
  public String name() {
    return "history";
  }

  @Override
  public Set<Class<?>> events() {
    Set<Class<?>> events = new HashSet<>(InstanceEventApplier.EVENTS);
    events.add(ErasureEvent.Step.class);
    return events;
  }

  @Override
  public String shape(LogReader log, Program program) {
    return shapes.get(
        program,
        key -> {
          ArrayNode shape = Json.array().add(CODE_VERSION).add(TableShape.of(key));
          for (ProgramPeriod period : ProgramPeriodFinder.before(log, key)) {
            shape
                .add(period.span().from().position())
                .add(period.span().till().position())
                .add(period.program().blueprint().revision());
            period.projectedEntities().forEach(entity -> shape.add(entity.name()));
          }
          return CanonicalJson.digest(shape);
        });
  }

  @Override
  public void createTables(JobConnection connection, ReadModelVersion version, Program program) {
    create(connection.sql(), version, tables(program));
    for (ProgramPeriod period : ProgramPeriodFinder.before(connection.log(), program)) {
      create(connection.sql(), period.within(version), period.projectedTables());
    }
  }

  /**
   * The current tables' indexes, with the columns that say when a row was valid. A period's tables
   * are joined by id.
   */
  @Override
  public void createIndexes(DSLContext sql, ReadModelVersion version, Program program) {
    for (EntityTable table : tables(program)) {
      table.createHistoryIndexes(version, sql.family()).forEach(sql::execute);
    }
  }

  @Override
  public Projector projector(JobConnection connection, ReadModelVersion version, Program program) {
    DSLContext sql = connection.sql();
    List<ProgramPeriod> periods = ProgramPeriodFinder.before(connection.log(), program);
    int count = periods.size() + 1;
    List<EntityTable> all = tables(program);
    var projectors = new ProjectorSet();
    projectors.add(events(), new HistoryProjector(sql, version, program, all, LogSpan.ALL, count));
    for (ProgramPeriod period : periods) {
      projectors.add(
          events(),
          new HistoryProjector(
              sql,
              period.within(version),
              period.program(),
              period.projectedTables(),
              period.span(),
              count));
    }
    return projectors;
  }

  private static List<EntityTable> tables(Program program) {
    return program.blueprint().entities().values().stream()
        .map(entity -> EntityTable.of(program, entity))
        .toList();
  }

  private static void create(DSLContext sql, ReadModelVersion version, List<EntityTable> tables) {
    tables.forEach(table -> new HistoryTable(sql, version, table).create());
  }

  @Override
  public Optional<String> tenantKey(String suffix, String tenant, SQLDialect dialect) {
    return Optional.of(StoredText.encode(tenant, dialect));
  }
}
