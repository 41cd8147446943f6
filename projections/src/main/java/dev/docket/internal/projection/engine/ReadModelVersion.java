package dev.docket.internal.projection.engine;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.Record;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * One set of tables for a read model. The number is part of every table and index name, so a
 * rebuild can fill the next version while this one serves.
 *
 * @param family {@code r} for the writer's read models, which share one numbering, or else the name
 *     of an asynchronous read model
 */
public record ReadModelVersion(String family, long number) {
  static final String SYNCHRONOUS_FAMILY = "r";

  private static final Pattern TABLE = Pattern.compile("docket_([a-z]+)([0-9]{1,18})_.*");

  public ReadModelVersion(long number) {
    this(SYNCHRONOUS_FAMILY, number);
  }

  /** The name of a table or an index of this version. The suffix must never hold a user's text. */
  public String name(String suffix) {
    return "docket_" + family + number + "_" + suffix;
  }

  public Table<Record> table(String suffix) {
    return DSL.table(DSL.name(name(suffix)));
  }

  static Optional<ReadModelVersion> ofTable(String table) {
    Matcher name = TABLE.matcher(table);
    return name.matches()
        ? Optional.of(new ReadModelVersion(name.group(1), Long.parseLong(name.group(2))))
        : Optional.empty();
  }
}
