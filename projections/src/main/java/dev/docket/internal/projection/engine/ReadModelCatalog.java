package dev.docket.internal.projection.engine;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.deployment.AttemptEvent;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.log.LogFormat;
import dev.docket.internal.log.LogReader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * The program and the read model versions that are in force.
 *
 * @param epoch changes whenever either does. It is stored in the log's head row, so every
 *     transaction can tell whether a cached catalog is current
 * @param pointers by the read model's name
 * @param prepared null unless the log awaits the decision on a deployment
 * @param format the one in force
 */
public record ReadModelCatalog(
    long epoch,
    Program program,
    Map<String, Pointer> pointers,
    @Nullable Prepared prepared,
    int format) {

  /**
   * Starts the stored name of a {@link Prepared} pointer, whose row keeps its tables from being
   * dropped.
   */
  private static final String PREPARED = "prepared:";

  /** An attempt to deploy the next generation, and the new tables that are ready for it. */
  public record Prepared(String attempt, String revision, Map<String, Pointer> pointers) {}

  public ReadModelCatalog(long epoch, Program program, Map<String, Pointer> pointers) {
    this(epoch, program, pointers, null, LogFormat.OLDEST_WRITTEN);
  }

  /**
   * The version that serves a read model, the shape that it was built for, and how many tables it
   * has.
   */
  public record Pointer(ReadModelVersion version, String shape, int tableCount) {
    /** The shape that an upgrade gives to format 1's tables, if this format's differ. */
    public static final String FORMAT_1 = "format 1";

    boolean isFormat1() {
      return shape.equals(FORMAT_1);
    }
  }

  /**
   * Returns the next epoch. The increment is random, so that an epoch lost in a failover is not
   * reused for another catalog.
   */
  public static long epochAfter(long epoch) {
    return epoch + ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
  }

  /** A reader asks {@link ReadSnapshot#version}, which knows whether the tables are current. */
  public ReadModelVersion version(ReadModel<?> model) {
    return requireNonNull(pointers.get(model.name()), model.name()).version();
  }

  /** Empty unless the read model has tables, and they have the shape that the program needs. */
  Optional<Pointer> currentPointer(ReadModel<?> model) {
    return Optional.ofNullable(pointers.get(model.name()))
        .filter(pointer -> pointer.shape().equals(model.shape(program)));
  }

  /** As {@link #currentPointer}, or else format 1's tables. */
  Optional<Pointer> servingPointer(ReadModel<?> model) {
    return isFormat1(model)
        ? Optional.ofNullable(pointers.get(model.name()))
        : currentPointer(model);
  }

  /** Whether the read model still has the tables that format 1 left. */
  public boolean isFormat1(ReadModel<?> model) {
    Pointer pointer = pointers.get(model.name());
    return pointer != null && pointer.isFormat1();
  }

  /** Whether both have the same generation, and are prepared for the same attempt or for none. */
  public boolean isDeployedAs(ReadModelCatalog other) {
    return program.generation() == other.program.generation()
        && Objects.equals(prepared, other.prepared);
  }

  public boolean hasFormat1() {
    return pointers.values().stream().anyMatch(Pointer::isFormat1);
  }

  /** The versions in force, without the format and what is prepared. */
  public static ReadModelCatalog load(DSLContext sql, long epoch, Program program) {
    return new ReadModelCatalog(epoch, program, pointers(sql, false));
  }

  public static ReadModelCatalog load(DSLContext sql, LogReader log, long epoch, Program program) {
    return new ReadModelCatalog(
        epoch,
        program,
        pointers(sql, false),
        AttemptEvent.undecided(log, program.generation() + 1)
            .map(event -> new Prepared(event.attempt(), event.revision(), pointers(sql, true)))
            .orElse(null),
        LogFormat.inForce(log));
  }

  /** Stores the moved pointers, and returns the catalog that follows this one. */
  ReadModelCatalog advance(DSLContext sql, Program next, Map<String, Pointer> moved) {
    store(sql, "", moved);
    var all = new HashMap<>(pointers);
    all.putAll(moved);
    var advanced = new ReadModelCatalog(epochAfter(epoch), next, Map.copyOf(all), prepared, format);
    return prepared == null || next.generation() == program.generation()
        ? advanced
        : advanced.prepare(sql, null);
  }

  /** Stores the pointers that are prepared, and returns the catalog that follows this one. */
  ReadModelCatalog prepare(DSLContext sql, @Nullable Prepared next) {
    sql.execute("delete from docket_read_model where name like ?", PREPARED + "%");
    store(sql, PREPARED, next == null ? Map.of() : next.pointers());
    return new ReadModelCatalog(epochAfter(epoch), program, pointers, next, format);
  }

  /** Returns the catalog in this Docket's newest format, which has only these read models. */
  ReadModelCatalog raiseFormat(DSLContext sql, List<ReadModel<?>> kept) {
    var left = new HashMap<>(pointers);
    for (String name : pointers.keySet()) {
      if (kept.stream().noneMatch(model -> model.name().equals(name))) {
        sql.execute("delete from docket_read_model where name = ?", name);
        left.remove(name);
      }
    }
    return new ReadModelCatalog(
        epochAfter(epoch), program, Map.copyOf(left), prepared, LogFormat.VERSION);
  }

  private static Map<String, Pointer> pointers(DSLContext sql, boolean prepared) {
    Map<String, Pointer> pointers = new HashMap<>();
    for (var row : sql.fetch("select name, edition, shape, table_count from docket_read_model")) {
      String name = row.get(0, String.class);
      if (name.startsWith(PREPARED) == prepared) {
        pointers.put(
            name.substring(prepared ? PREPARED.length() : 0),
            new Pointer(
                new ReadModelVersion(row.get(1, Long.class)),
                row.get(2, String.class),
                row.get(3, Integer.class)));
      }
    }
    return Map.copyOf(pointers);
  }

  private static void store(DSLContext sql, String prefix, Map<String, Pointer> pointers) {
    pointers.forEach(
        (name, pointer) -> {
          sql.execute("delete from docket_read_model where name = ?", prefix + name);
          sql.execute(
              "insert into docket_read_model (name, edition, shape, table_count) values (?, ?, ?, ?)",
              prefix + name,
              pointer.version().number(),
              pointer.shape(),
              pointer.tableCount());
        });
  }
}
