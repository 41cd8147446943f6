package dev.docket.internal.projection.instance;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import dev.docket.internal.log.LoggedEvent;
import dev.docket.internal.projection.engine.JobConnection;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.table.TableShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The instances at a position that moves forward through the log, computed from its events alone.
 * They are on the heap while they fit, and then in temporary tables, which end with the connection.
 */
public final class PastInstances {

  private static final Set<String> EVENT_TYPES =
      LogFormat.CODEC.namesOf(InstanceReadModel.MODEL.events());

  private final JobConnection connection;
  private final ReadModelVersion version;
  private final Predicate<String> tenants;
  private final long maxBytes;
  private final List<String> tables = new ArrayList<>();
  private Program program = Program.NONE;
  private LanguageVersion language = LanguageVersion.LATEST;
  private boolean spilled;

  /**
   * At most one of these two is set. With neither, the log is read again when the state is next
   * asked for.
   */
  private @Nullable InMemoryInstances memory;

  private @Nullable InstanceProjector scratch;

  /** {@code number} tells its tables from those of others on the same connection. */
  public PastInstances(
      JobConnection connection, int number, Predicate<String> tenants, long maxBytes) {
    version = new ReadModelVersion("scratch", number);
    this.connection = connection;
    this.tenants = tenants;
    this.maxBytes = maxBytes;
  }

  /**
   * A tenant's instances as a program sees them under a version's rules, once every event up to a
   * position has been applied.
   */
  public State state(Program reader, LanguageVersion rules, String tenant, long position) {
    if (rules != language) {
      // Computed fields and unique values may differ.
      language = rules;
      forget();
    }
    if (reader.generation() != program.generation()) {
      switchProgram(reader);
    }
    if (memory == null && !spilled) {
      memory = new InMemoryInstances(program, language);
      replayLog(position);
    }
    if (memory != null) {
      return memory.state(tenant);
    }
    if (scratch == null) {
      createTables();
      scratch = newProjector();
      replayLog(position);
    }
    return requireNonNull(scratch).state(tenant);
  }

  /** Drops the instances, so that they are read again from the log when they are next asked for. */
  public void forget() {
    memory = null;
    scratch = null;
  }

  /** Takes the next instance event or action journal. */
  public void apply(LoggedEvent event) {
    if (scratch != null) {
      scratch.apply(event);
    } else if (memory != null) {
      memory.apply(event);
      if (memory.bytes() > maxBytes) {
        spilled = true;
        memory = null;
      }
    }
  }

  /** If the deployment rebuilt the instance tables, the log is read again here too. */
  private void switchProgram(Program next) {
    Program former = program;
    program = next;
    if (!TableShape.of(former).equals(TableShape.of(next))) {
      forget();
    } else if (memory != null) {
      memory = memory.migratedTo(former, next);
    } else if (scratch != null) {
      scratch.flush();
      scratch = newProjector();
    }
  }

  private void replayLog(long upTo) {
    for (long from = 0; from < upTo && (memory != null || scratch != null); ) {
      long to = connection.log().advance(from, LogReader.PAGE, upTo);
      connection
          .log()
          .forEach(
              from,
              to,
              EVENT_TYPES,
              entry -> {
                if (tenants.test(entry.tenant())) {
                  apply(LogFormat.CODEC.decode(entry));
                }
              });
      connection.commit();
      from = to;
    }
  }

  private InstanceProjector newProjector() {
    return new InstanceProjector(
        new StoredInstances(connection.sql(), version, program, language), program, maxBytes / 2);
  }

  private void createTables() {
    DSLContext sql = connection.sql();
    tables.forEach(table -> sql.execute("drop table " + table));
    tables.clear();
    InstanceReadModel.tableDefinitions(version, program, sql.family())
        .forEach(
            (name, definition) -> {
              sql.execute(definition.replaceFirst("^create ", "create local temporary "));
              tables.add(name);
            });
    InstanceReadModel.createPlaceIndexes(sql, version, program);
    InstanceReadModel.MODEL.createIndexes(sql, version, program);
  }
}
