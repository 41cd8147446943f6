package dev.docket.readmodel;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.Record;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * One filling of a read model. Its number is in the name of each of its tables and indexes, so that
 * the next can be filled beside it.
 */
public record Edition(long number) {
  private static final Pattern TABLE = Pattern.compile("docket_r([0-9]{1,18})_.*");

  /** The name of a table or an index. Only Docket's own words and numbers go into one. */
  public String name(String suffix) {
    return "docket_r" + number + "_" + suffix;
  }

  public Table<Record> table(String suffix) {
    return DSL.table(DSL.name(name(suffix)));
  }

  static Optional<Edition> owning(String table) {
    Matcher name = TABLE.matcher(table);
    return name.matches()
        ? Optional.of(new Edition(Long.parseLong(name.group(1))))
        : Optional.empty();
  }
}
