package dev.docket.internal.projection.query.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.projection.engine.ReadSnapshot;
import dev.docket.internal.projection.instance.InstanceReadModel;
import dev.docket.internal.projection.query.check.CheckedQuery;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.TableColumn;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jooq.DSLContext;
import org.jooq.ExecuteListener;
import org.jooq.SQLDialect;
import org.jooq.Table;
import org.jooq.impl.DSL;

/**
 * One tenant's instances while format 1's tables are in force. Those lack the columns by which text
 * is compared, ordered and searched. A statement that needs one of them gets the entity's rows as
 * parameters instead, with every column computed, if the rows are few or it names them by id.
 */
public final class Format1RowSource implements RowSource {
  private static final int MAX_COMPUTED_ROWS = 5_000;
  private static final long MAX_COMPUTED_CHARACTERS = 1 << 20;

  /** An entity's table and its alias. A statement has none of its users' text. */
  private static final Pattern ALIASED_TABLE =
      Pattern.compile("\"docket_r\\d+_(?<suffix>e\\d+)\" (?:as )?(?<alias>\"\\w+\")");

  private final ReadSnapshot snapshot;
  private final String tenant;
  private final RowSource stored;

  /** Both by the table's suffix. */
  private final Map<String, EntityTable> tables = new HashMap<>();

  private final Map<String, List<Row>> computed = new HashMap<>();

  private static final class ColumnAbsentException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String suffix;

    ColumnAbsentException(String suffix) {
      this.suffix = suffix;
    }
  }

  private Format1RowSource(ReadSnapshot snapshot, String tenant) {
    this.snapshot = snapshot;
    this.tenant = tenant;
    stored = RowSource.current(snapshot);
  }

  /**
   * Runs a reader, and again for each entity whose rows it turns out to need computed. Empty if one
   * of those has too many.
   */
  public static <T> Optional<T> read(
      ReadSnapshot snapshot, String tenant, BiFunction<ReadSnapshot, RowSource, T> reader) {
    var source = new Format1RowSource(snapshot, tenant);
    DSLContext sql =
        snapshot
            .sql()
            .configuration()
            .deriveAppending(
                ExecuteListener.onRenderEnd(
                    statement -> requireColumns(requireNonNull(statement.sql()))))
            .dsl();
    var checked =
        new ReadSnapshot(
            sql,
            snapshot.log(),
            snapshot.head(),
            snapshot.timeline(),
            snapshot.catalog(),
            snapshot.beforeUse());
    while (true) {
      try {
        return Optional.of(reader.apply(checked, source));
      } catch (ColumnAbsentException absent) {
        if (!source.load(absent.suffix)) {
          return Optional.empty();
        }
      }
    }
  }

  @Override
  public Table<?> rows(EntityTable table, String alias, Optional<String> index) {
    tables.put(table.suffix(), table);
    List<Row> rows = computed.get(table.suffix());
    return rows == null ? stored.rows(table, alias, index) : asParameters(table, rows).as(alias);
  }

  @Override
  public Table<?> rowsWithIds(EntityTable table, String alias, String tenant, List<String> ids) {
    State state = InstanceReadModel.state(snapshot, tenant);
    List<Row> rows = ids.stream().flatMap(id -> state.find(table.entity(), id).stream()).toList();
    return asParameters(table, rows).as(alias);
  }

  /** The ids that the query names, if it does. */
  @Override
  public Optional<List<String>> searchCandidates(CheckedQuery query) {
    return DrivingPath.of(query)
        .filter(test -> test.path().name().equals("id"))
        .map(DrivingPath::ids);
  }

  /** Every derived column has an underscore in its name, and no other has. */
  private static void requireColumns(String statement) {
    for (Matcher table = ALIASED_TABLE.matcher(statement); table.find(); ) {
      if (Pattern.compile(table.group("alias") + "\\.\"\\w+_").matcher(statement).find()) {
        throw new ColumnAbsentException(table.group("suffix"));
      }
    }
  }

  private boolean load(String suffix) {
    Optional<List<Row>> rows =
        InstanceReadModel.in(snapshot)
            .all(
                tenant,
                requireNonNull(tables.get(suffix)).entity(),
                MAX_COMPUTED_ROWS,
                MAX_COMPUTED_CHARACTERS);
    rows.ifPresent(found -> computed.put(suffix, found));
    return rows.isPresent();
  }

  private Table<?> asParameters(EntityTable table, List<Row> rows) {
    SQLDialect dialect = snapshot.sql().family();
    List<TableColumn> columns = table.columns();
    String select =
        "(select %s from unnest(%s) given (%s))"
            .formatted(
                columns.stream()
                    .map(
                        column ->
                            "%1$s::%2$s as %1$s"
                                .formatted(
                                    column.name(),
                                    column.type().declaration(column.scale(), dialect)))
                    .collect(joining(", ")),
                columns.stream().map(column -> "?").collect(joining(", ")),
                columns.stream().map(TableColumn::name).collect(joining(", ")));
    return DSL.table(
        select,
        columns.stream()
            .map(column -> column.<Row>binding(row -> tenant, row -> row, dialect).valuesOf(rows))
            .toArray());
  }
}
