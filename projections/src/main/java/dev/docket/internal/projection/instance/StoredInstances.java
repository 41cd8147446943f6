package dev.docket.internal.projection.instance;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.state.State;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.sql.JdbcStatements;
import dev.docket.internal.projection.table.EntityTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Reads the instances in one version's tables, with no cache. Not thread-safe. */
public final class StoredInstances {
  private static final int MAX_DUPLICATE_IDS = 10;

  private final DSLContext sql;
  private final ReadModelVersion version;
  private final Program program;
  private final LanguageVersion language;
  private final boolean isFormat1;
  private final SequenceTable sequences;
  private final Map<String, EntityRowReader> tables = new HashMap<>();

  /** How many instances share a key's value with another, and the ids of the oldest few. */
  public record Duplicates(long count, List<String> ids) {}

  public StoredInstances(DSLContext sql, ReadModelVersion version, Program program) {
    this(sql, version, program, LanguageVersion.LATEST);
  }

  StoredInstances(
      DSLContext sql, ReadModelVersion version, Program program, LanguageVersion language) {
    this(sql, version, program, language, false);
  }

  private StoredInstances(
      DSLContext sql,
      ReadModelVersion version,
      Program program,
      LanguageVersion language,
      boolean isFormat1) {
    this.isFormat1 = isFormat1;
    this.sql = sql;
    this.language = language;
    this.version = version;
    this.program = program;
    sequences = new SequenceTable(sql, version);
  }

  /**
   * The tables that format 1 left. Their values follow version 1 of the language, and they have no
   * search terms, row counts or usable columns derived from text.
   */
  static StoredInstances ofFormat1(DSLContext sql, ReadModelVersion version, Program program) {
    return new StoredInstances(sql, version, program, LanguageVersion.V1, true);
  }

  public State state(String tenant) {

    return new State() {

      @Override
      public Optional<Row> find(Entity entity, String id) {
        return table(entity).find(tenant, id);
      }

      @Override
      public List<Row> referring(Entity entity, Field ref, String id, int limit) {
        return table(entity).referring(tenant, ref, id, limit);
      }

      @Override
      public List<Row> members(
          Entity entity, MemberOrder order, String parent, @Nullable Row after, int limit) {
        EntityRowReader table = table(entity);
        return table.inPages(
            after,
            limit,
            (last, rows) -> table.members(tenant, order, parent, order.keyOrStart(last), rows));
      }

      @Override
      public Optional<String> holder(Entity entity, UniqueKey key, String digest) {
        return table(entity).holders(tenant, key, digest, 1).stream().findFirst();
      }

      @Override
      public long lastNumber(String sequence) {
        return sequences.last(new SequenceTable.Sequence(tenant, sequence));
      }

      @Override
      public LanguageVersion language() {
        return language;
      }
    };
  }

  /**
   * Hands over each live row with its tenant, by tenant and then id, holding one page at a time.
   */
  public void forEach(Entity entity, BiConsumer<String, Row> action) {
    forEachWithTombstones(
        entity,
        (tenant, row) -> {
          if (!row.deleted()) {
            action.accept(tenant, row);
          }
        });
  }

  /** As {@link #forEach}, with the tombstones of deleted instances too. */
  public void forEachWithTombstones(Entity entity, BiConsumer<String, Row> action) {
    EntityRowReader table = table(entity);
    int pageRows = table.pageRows();
    for (Optional<String> tenant = table.tenantAfter("");
        tenant.isPresent();
        tenant = table.tenantAfter(tenant.get())) {
      String lastId = "";
      List<Row> page;
      do {
        page = table.page(tenant.get(), lastId, pageRows);
        for (Row row : page) {
          action.accept(tenant.get(), row);
          lastId = row.id();
        }
      } while (page.size() == pageRows);
    }
  }

  /** Hands over the row or the tombstone of each of these ids that was ever used. */
  public void findEach(String tenant, Entity entity, List<String> ids, Consumer<Row> action) {
    table(entity).findEach(tenant, ids, action);
  }

  /** A tenant's rows, tombstones included. Empty if there are more, or more text, than given. */
  public Optional<List<Row>> all(String tenant, Entity entity, int maxRows, long maxCharacters) {
    EntityRowReader table = table(entity);
    List<Row> rows = new ArrayList<>();
    long characters = 0;
    while (rows.size() <= maxRows && characters <= maxCharacters) {
      String lastId = rows.isEmpty() ? "" : rows.get(rows.size() - 1).id();
      List<Row> page = table.page(tenant, lastId, table.pageRows());
      if (page.isEmpty()) {
        return Optional.of(rows);
      }
      rows.addAll(page);
      characters += page.stream().mapToLong(EntityRowReader::characters).sum();
    }
    return Optional.empty();
  }

  /** How many rows the entity has in all tenants, tombstones included. */
  public long count(Entity entity) {
    return sql.fetchCount(version.table(EntityTable.of(program, entity).suffix()));
  }

  /** How many live instances there are in all tenants, or how many have a value for a field. */
  public long countLive(Entity entity, @Nullable Field field) {
    var table = EntityTable.of(program, entity);
    String query =
        "select count(%s) from %s where not deleted"
            .formatted(
                field == null ? "*" : table.columnsOf(field).column(),
                version.name(table.suffix()));
    return JdbcStatements.query(sql, query, row -> row.getLong(1)).get(0);
  }

  /** Whether another of the tenant's instances has the row's value for the key. */
  public boolean isDuplicate(String tenant, Row row, UniqueKey key) {
    String digest = UniqueKeyDigest.digest(row, key, language);
    return digest != null && table(row.entity()).holders(tenant, key, digest, 2).size() > 1;
  }

  /** Looks in every tenant. */
  public Duplicates duplicates(Entity entity, UniqueKey key) {
    return table(entity).duplicates(key, null, MAX_DUPLICATE_IDS);
  }

  /**
   * Leaves out a value whose holders all had it in the earlier tables too, under the same key. Two
   * spellings of one text may have been stored before they counted as one.
   */
  public Duplicates duplicates(Entity entity, UniqueKey key, StoredInstances earlier) {
    EntityRowReader former =
        earlier
            .program
            .codec(program.codec(entity).id())
            .map(codec -> earlier.table(codec.entity()))
            .orElse(null);
    return table(entity).duplicates(key, former, MAX_DUPLICATE_IDS);
  }

  EntityRowReader table(Entity entity) {
    return tables.computeIfAbsent(
        entity.name(),
        name -> new EntityRowReader(sql, version, EntityTable.of(program, entity, language)));
  }

  EntityRowWriter newWriter(String entity) {
    var table = EntityTable.of(program, program.blueprint().entity(entity), language);
    return new EntityRowWriter(sql, version, isFormat1 ? table.withoutDerivedText() : table);
  }

  Optional<RowCountTable> newRowCounts() {
    return isFormat1 ? Optional.empty() : Optional.of(new RowCountTable(sql, version));
  }

  DSLContext sql() {
    return sql;
  }

  LanguageVersion language() {
    return language;
  }

  SequenceTable sequences() {
    return sequences;
  }
}
