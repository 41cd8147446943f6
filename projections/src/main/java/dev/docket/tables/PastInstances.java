package dev.docket.tables;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.Entity;
import dev.docket.deployment.Program;
import dev.docket.expression.LanguageVersion;
import dev.docket.format.Format;
import dev.docket.log.LogReader;
import dev.docket.log.Recorded;
import dev.docket.readmodel.Edition;
import dev.docket.readmodel.Workshop;
import dev.docket.state.State;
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
  private static final Edition SCRATCH = new Edition("scratch", 0);
  private static final Set<String> FOLDED = Format.CODEC.namesOf(InstanceTables.MODEL.events());

  private final Workshop workshop;
  private final Predicate<String> tenants;
  private final long maxBytes;
  private final List<String> tables = new ArrayList<>();
  private Program program = Program.NONE;
  private LanguageVersion language = LanguageVersion.LATEST;
  private boolean outgrown;

  /**
   * At most one of these two is set. With neither, the log is read again when the state is next
   * asked for.
   */
  private @Nullable MemoryInstances memory;

  private @Nullable InstanceKeeper scratch;

  public PastInstances(Workshop workshop, Predicate<String> tenants, long maxBytes) {
    this.workshop = workshop;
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
      memory = null;
      scratch = null;
    }
    if (reader.generation() != program.generation()) {
      adopt(reader);
    }
    if (memory == null && !outgrown) {
      memory = new MemoryInstances(program, language);
      fold(position);
    }
    if (memory != null) {
      return memory.state(tenant);
    }
    if (scratch == null) {
      createTables();
      scratch = keeper();
      fold(position);
    }
    return requireNonNull(scratch).state(tenant);
  }

  /** Takes the next instance event or action journal. */
  public void apply(Recorded event) {
    if (scratch != null) {
      scratch.apply(event);
    } else if (memory != null) {
      memory.apply(event);
      if (memory.bytes() > maxBytes) {
        outgrown = true;
        memory = null;
      }
    }
  }

  /** If the deployment rebuilt the instance tables, the log is read again here too. */
  private void adopt(Program next) {
    Program former = program;
    program = next;
    if (!Shape.of(former).equals(Shape.of(next))) {
      memory = null;
      scratch = null;
    } else if (memory != null) {
      memory = memory.carriedOver(former, next);
    } else if (scratch != null) {
      scratch.flush();
      scratch = keeper();
    }
  }

  private void fold(long upTo) {
    for (long from = 0;
        from < upTo && (memory != null || scratch != null);
        from += LogReader.PAGE) {
      workshop
          .log()
          .forEach(
              from,
              Math.min(upTo, from + LogReader.PAGE),
              FOLDED,
              entry -> {
                if (tenants.test(entry.tenant())) {
                  apply(Format.CODEC.decode(entry));
                }
              });
      workshop.commit();
    }
  }

  private InstanceKeeper keeper() {
    return new InstanceKeeper(
        new StoredInstances(workshop.sql(), SCRATCH, program, language), program, maxBytes / 2);
  }

  private void createTables() {
    DSLContext sql = workshop.sql();
    tables.forEach(table -> sql.execute("drop table " + table));
    tables.clear();
    createTemporary(SequenceTable.SUFFIX, new SequenceTable(sql, SCRATCH).createTable());
    for (Entity entity : program.blueprint().entities().values()) {
      var table = new EntityTable(program.codec(entity));
      createTemporary(table.suffix(), table.createTable(SCRATCH, sql.family()));
    }
    InstanceTables.MODEL.index(sql, SCRATCH, program);
  }

  private void createTemporary(String suffix, String createTable) {
    workshop.sql().execute(createTable.replaceFirst("^create ", "create local temporary "));
    tables.add(SCRATCH.name(suffix));
  }
}
