package dev.docket.internal.projection.query.sql;

import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.projection.query.check.AuthorizedProjection;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.query.check.Criterion;
import dev.docket.internal.projection.query.check.FieldRoute;
import dev.docket.internal.projection.query.check.MemberAccess;
import dev.docket.internal.projection.table.EntityTable;
import java.util.HashMap;
import java.util.List;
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
final class JoinBuilder {
  private static final String ROOT = "t0";

  private final RowSource source;

  /** The alias of the entity's table. Those of its joins start with it. */
  private final String root;

  /** By the ref column that leads to each table. */
  private final Map<String, String> aliases = new HashMap<>();

  private final EntityTable table;
  private Table<?> joined;
  private Access access = Access.OPEN;

  /** Whether each ref's row is looked up by its id, as suits a statement that reads few rows. */
  private final boolean looksUpRefs;

  /**
   * Starts from the rows that a search can match if they are few, or else from the query's {@link
   * DrivingPath} if it has one that the index does not serve too.
   *
   * @param index the keys of the index to read the entity's table by otherwise
   */
  JoinBuilder(
      RowSource source,
      CheckedQuery query,
      Optional<List<Projection.Order>> index,
      SqlComparisons comparisons) {
    this.source = source;
    root = ROOT;
    table = query.projection().table();
    String tenant = query.projection().tenant();
    List<String> fixed =
        index.stream()
            .flatMap(keys -> keys.stream().limit(query.restrictions().fixedKeys(keys)))
            .map(Projection.Order::field)
            .toList();
    Optional<Criterion.FieldTest> driving =
        DrivingPath.of(query).filter(test -> !fixed.contains(test.path().name()));
    Optional<Table<?>> named =
        source
            .searchCandidates(query)
            .<Table<?>>map(ids -> source.rowsWithIds(table, ROOT, tenant, ids))
            .or(() -> driving.flatMap(test -> namedRows(query, test, comparisons)));
    if (named.isPresent()) {
      joined = named.get();
      access = Access.BY_KEYS;
    } else if (driving.isPresent()) {
      joined = from(driving.get(), tenant, 0, table, ROOT);
    } else if (index.isEmpty()) {
      joined = source.allRows(query.projection(), ROOT);
    } else {
      joined = source.rows(table, ROOT, index.flatMap(table::indexOn));
      access = query.indexed() && query.isUnfiltered() ? Access.IN_ORDER : Access.OPEN;
    }
    looksUpRefs = access != Access.OPEN;
  }

  /** Starts from the entity's table, whatever the query's filter. */
  JoinBuilder(RowSource source, EntityTable table) {
    this(source, table, ROOT, Optional.empty(), false);
  }

  /** Starts from a list of keys. The join is an outer one, because H2 reorders no other. */
  JoinBuilder(
      RowSource source, AuthorizedProjection projection, KeyList keys, SqlComparisons comparisons) {
    this(source, projection.table(), ROOT, keys.index(), keys.hasIds());
    Condition isListed =
        DSL.and(
            AliasedField.column(ROOT, keys.column().column()).eq(KeyList.KEY),
            tenant().eq(comparisons.bind(projection.tenant())),
            // H2 seeks in an outer join's index only by what the join itself tests.
            DSL.and(
                keys.conditions().stream()
                    .map(
                        condition ->
                            AliasedField.column(ROOT, condition.column()).eq(DSL.inline(true)))
                    .toList()));
    joined =
        keys.table(comparisons.dialect())
            .leftJoin(keys.hasIds() ? source.lookUp(table, ROOT, keys.index(), isListed) : joined)
            .on(isListed);
  }

  private JoinBuilder(
      RowSource source,
      EntityTable table,
      String root,
      Optional<String> index,
      boolean looksUpRefs) {
    this.table = table;
    this.looksUpRefs = looksUpRefs;
    this.source = source;
    this.root = root;
    joined = source.rows(table, root, index);
  }

  /** Starts a subquery of the rows that have a ref to this one's, under aliases of its own. */
  JoinBuilder subquery(MemberAccess members) {
    access = Access.OPEN;
    return new JoinBuilder(
        source, members.projection().table(), root + "m", Optional.of(members.index()), false);
  }

  RowSource source() {
    return source;
  }

  /** Joins the tables along a path. Its value is null if any ref on the way is. */
  AliasedField field(FieldRoute path) {
    String alias = root;
    for (FieldRoute.Hop hop : path.hops()) {
      var ref = new AliasedField(alias, hop.ref());
      String known = aliases.get(name(ref));
      alias = known == null ? newAlias(ref) : known;
      if (known == null) {
        Condition isTarget = joinCondition(ref, hop.target(), alias);
        joined =
            joined
                .leftJoin(
                    looksUpRefs
                        ? source.lookUp(hop.target(), alias, Optional.empty(), isTarget)
                        : source.rows(hop.target(), alias, Optional.empty()))
                .on(isTarget);
      }
    }
    return new AliasedField(alias, path.columns());
  }

  /** The from clause, with joins for the paths that were asked for so far. */
  Table<?> table() {
    return joined;
  }

  /** How the rows are reached, with the joins and subqueries that were asked for so far. */
  Access access() {
    return source.fixesLookUps() ? access : Access.OPEN;
  }

  AliasedField id() {
    return new AliasedField(root, EntityTable.ID);
  }

  Field<Object> tenant() {
    return AliasedField.column(root, EntityTable.TENANT);
  }

  Condition isLive() {
    Condition held = source.holds(table, root);
    return source.testsDeleted()
        ? DSL.condition("not {0}", AliasedField.column(root, EntityTable.DELETED)).and(held)
        : held;
  }

  /**
   * The rows that a test names by their ids or a unique field. The values of a projection's {@code
   * where} may be of any type, and so have no digests.
   */
  private Optional<Table<?>> namedRows(
      CheckedQuery query, Criterion.FieldTest test, SqlComparisons comparisons) {
    FieldRoute path = test.path();
    if (!source.fixesLookUps() || !path.hops().isEmpty()) {
      return Optional.empty();
    }
    if (path.field().equals("id")) {
      return Optional.of(
          source.rowsWithIds(table, ROOT, comparisons.tenant(), DrivingPath.ids(test)));
    }
    return query.criterion().conjuncts().noneMatch(test::equals)
        ? Optional.empty()
        : comparisons
            .hasDigest(path, new AliasedField(ROOT, path.columns()), test.values())
            .map(key -> source.lookUp(table, ROOT, table.indexOn(path.field()), key));
  }

  /**
   * Inner joins from the far end of the driving path back to the table that is {@code depth} refs
   * along it.
   */
  private Table<?> from(
      Criterion.FieldTest test, String tenant, int depth, EntityTable table, String alias) {
    FieldRoute driving = test.path();
    if (depth == driving.hops().size()) {
      List<String> ids = driving.field().equals("id") ? DrivingPath.ids(test) : List.of();
      return ids.size() > 1
          ? source.rowsWithIds(table, alias, tenant, ids)
          : source.rows(table, alias, table.indexOn(driving.field()));
    }
    FieldRoute.Hop hop = driving.hops().get(depth);
    var ref = new AliasedField(alias, hop.ref());
    String target = newAlias(ref);
    return from(test, tenant, depth + 1, hop.target(), target)
        .join(source.rows(table, alias, Optional.of(table.indexOnRef(hop.ref()))))
        .on(joinCondition(ref, hop.target(), target));
  }

  private String newAlias(AliasedField ref) {
    String alias = root + "_" + (aliases.size() + 1);
    aliases.put(name(ref), alias);
    return alias;
  }

  private static String name(AliasedField ref) {
    return ref.alias() + "." + ref.columns().column();
  }

  private Condition joinCondition(AliasedField ref, EntityTable table, String target) {
    return AliasedField.column(target, EntityTable.TENANT)
        .eq(ref.column(EntityTable.TENANT))
        .and(new AliasedField(target, EntityTable.ID).value().eq(ref.value()))
        .and(source.holds(table, target));
  }
}
