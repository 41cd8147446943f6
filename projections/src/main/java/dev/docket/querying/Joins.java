package dev.docket.querying;

import dev.docket.tables.EntityTable;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * Builds a statement's from clause: the entity's table, and a join for each ref that a path
 * follows.
 */
final class Joins {
  private static final String ROOT = "t0";

  private final RowSource source;

  /** By the ref column that leads to each table. */
  private final Map<String, String> aliases = new HashMap<>();

  private Table<?> joined;

  /**
   * Starts from the query's {@link Anchor} if it has one.
   *
   * @param otherwise the index to read the entity's table by if it has none
   */
  Joins(RowSource source, CheckedQuery query, Optional<String> otherwise) {
    this.source = source;
    Path anchor = Anchor.of(query).orElse(null);
    joined =
        anchor == null
            ? source.rows(query.table(), ROOT, otherwise)
            : from(anchor, 0, query.table(), ROOT);
  }

  /** Starts from the entity's table, whatever the query's filter. */
  Joins(RowSource source, EntityTable root) {
    this.source = source;
    joined = source.rows(root, ROOT, Optional.empty());
  }

  /** Joins the tables along a path. Its value is null if any ref on the way is. */
  Cell cell(Path path) {
    String alias = ROOT;
    for (Path.Hop hop : path.hops()) {
      var ref = new Cell(alias, hop.ref());
      String known = aliases.get(name(ref));
      alias = known == null ? newAlias(ref) : known;
      if (known == null) {
        joined =
            joined
                .leftJoin(source.rows(hop.target(), alias, Optional.empty()))
                .on(names(ref, alias));
      }
    }
    return new Cell(alias, path.attribute());
  }

  /** The from clause, with joins for the paths that were asked for so far. */
  Table<?> table() {
    return joined;
  }

  Cell id() {
    return new Cell(ROOT, EntityTable.ID);
  }

  Field<Object> tenant() {
    return Cell.column(ROOT, EntityTable.TENANT);
  }

  Condition isLive() {
    return DSL.condition("not {0}", Cell.column(ROOT, EntityTable.DELETED));
  }

  /**
   * Inner joins from the far end of the driving path back to the table that is {@code depth} refs
   * along it.
   */
  private Table<?> from(Path anchor, int depth, EntityTable table, String alias) {
    if (depth == anchor.hops().size()) {
      return source.rows(table, alias, table.indexOn(anchor.field()));
    }
    Path.Hop hop = anchor.hops().get(depth);
    var ref = new Cell(alias, hop.ref());
    String target = newAlias(ref);
    return from(anchor, depth + 1, hop.target(), target)
        .join(source.rows(table, alias, Optional.of(table.indexOnRef(hop.ref()))))
        .on(names(ref, target));
  }

  private String newAlias(Cell ref) {
    String alias = "t" + (aliases.size() + 1);
    aliases.put(name(ref), alias);
    return alias;
  }

  private static String name(Cell ref) {
    return ref.alias() + "." + ref.attribute().column();
  }

  private static Condition names(Cell ref, String target) {
    return Cell.column(target, EntityTable.TENANT)
        .eq(ref.column(EntityTable.TENANT))
        .and(new Cell(target, EntityTable.ID).value().eq(ref.value()));
  }
}
