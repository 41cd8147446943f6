package dev.docket.querying;

import dev.docket.tables.EntityTable;
import java.util.HashMap;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** The tables of one statement: the entity's, and one more for each ref that a path follows. */
final class Joins {
  private static final String ROOT = "t0";

  private final RowSource source;
  private final Map<String, String> aliases = new HashMap<>();
  private Table<?> joined;

  Joins(RowSource source, EntityTable root) {
    this.source = source;
    joined = source.rows(root).as(ROOT);
  }

  /** A path ends absent if any ref on the way is. */
  Cell cell(Path path) {
    String alias = ROOT;
    for (Path.Hop hop : path.hops()) {
      alias = follow(alias, hop);
    }
    return new Cell(alias, path.attribute());
  }

  /** Holds only the paths asked for so far. */
  Table<?> table() {
    return joined;
  }

  Field<Object> tenant() {
    return Cell.column(ROOT, EntityTable.TENANT);
  }

  Condition isLive() {
    return DSL.condition("not {0}", Cell.column(ROOT, EntityTable.DELETED));
  }

  private String follow(String from, Path.Hop hop) {
    String ref = from + "." + hop.ref().column();
    String known = aliases.get(ref);
    if (known != null) {
      return known;
    }
    String alias = "t" + (aliases.size() + 1);
    aliases.put(ref, alias);
    joined =
        joined
            .leftJoin(source.rows(hop.target()).as(alias))
            .on(
                Cell.column(alias, EntityTable.TENANT).eq(tenant()),
                new Cell(alias, EntityTable.ID).value().eq(new Cell(from, hop.ref()).value()));
    return alias;
  }
}
