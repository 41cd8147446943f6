package dev.docket.internal.projection.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.state.CaseFolding;
import dev.docket.internal.action.state.UniqueKeyDigest;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.UnicodeText;
import dev.docket.internal.blueprint.model.Collation;
import dev.docket.internal.blueprint.model.CollectionField;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.MemberOrder;
import dev.docket.internal.blueprint.model.Projection;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.json.Sha256;
import dev.docket.internal.projection.engine.ReadModelVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jooq.SQLDialect;
import org.jspecify.annotations.Nullable;

/**
 * The columns and indexes of one entity's table. Every name is made of the layout's ids, so a
 * rename changes nothing here and no user's text reaches SQL.
 */
public final class EntityTable {
  public static final String TENANT = "tenant";
  public static final String DELETED = "deleted";
  public static final FieldColumns ID =
      new FieldColumns("id", new FieldType.Text(1, FieldValues.MAX_ID_LENGTH, null));
  public static final FieldColumns VERSION =
      new FieldColumns("version", new FieldType.Whole(null, null));

  /** Each program's tables, by entity and language. */
  private static final Cache<Program, Map<List<Object>, EntityTable>> KNOWN =
      Caffeine.newBuilder().weakKeys().build();

  private final EntityCodec codec;
  private final LanguageVersion language;
  private final Collation collation;
  private final List<TableColumn> searchedColumns = new ArrayList<>();
  private final Set<List<Projection.Order>> orders = new LinkedHashSet<>();
  private final Map<String, TableColumn> columns = new TreeMap<>();

  /** By the token of the order. Orders that are alike share a column. */
  private final Map<String, PlaceColumn> places = new TreeMap<>();

  /** Each index's columns, and the condition that rows in it meet. */
  private final SortedMap<String, String> indexes = new TreeMap<>();

  /** An indexed column, and what it holds in the rows sought. */
  public record Lookup(String column, List<byte[]> digests) {}

  public static EntityTable of(Program program, Entity entity) {
    return of(program, entity, LanguageVersion.LATEST);
  }

  public static EntityTable of(Program program, Entity entity, LanguageVersion language) {
    return KNOWN
        .get(program, first -> new ConcurrentHashMap<>())
        .computeIfAbsent(
            List.of(entity.name(), language),
            first ->
                new EntityTable(
                    program.codec(entity),
                    language,
                    new Collation(program.blueprint().locale()),
                    searchedFields(program.blueprint(), entity)));
  }

  /**
   * A table with another program's order and search.
   *
   * @param searched the names of the fields that a search may read
   */
  public EntityTable(
      EntityCodec codec, LanguageVersion language, Collation collation, Set<String> searched) {
    this.codec = codec;
    this.language = language;
    this.collation = collation;
    add(TableColumn.immutable(TENANT, ColumnType.TEXT, (tenant, row) -> tenant));
    add(TableColumn.immutable(ID.column(), ColumnType.TEXT, (tenant, row) -> row.id()));
    add(TableColumn.builtIn(VERSION.column(), ColumnType.INTEGER, Row::version));
    add(TableColumn.immutable("born", ColumnType.INTEGER, (tenant, row) -> row.creationPosition()));
    add(TableColumn.builtIn(DELETED, ColumnType.BOOLEAN, Row::deleted));
    addText(ID);
    entity().slots().forEach(this::addField);
    entity().uniqueKeys().forEach(this::addUniqueKey);
    entity().orders().forEach(order -> places.put(order.token(), PlaceColumn.of(this, order)));
    places.values().forEach(place -> add(place.column()));
    for (MemberOrder order : entity().orders()) {
      if (order.isCollection()) {
        for (String condition : order.conditions()) {
          indexes.put(memberColumns(order.by(), condition), columnsOf(condition).column());
        }
      }
    }
    entity().projections().values().forEach(projection -> addOrder(projection.sort()));
    for (List<Projection.Order> keys : entity().indexes()) {
      addOrder(keys);
      // Absent values come last and ids ascend both ways, so no index can be read backwards.
      addOrder(
          keys.stream().map(key -> new Projection.Order(key.field(), !key.descending())).toList());
    }
    new TreeSet<>(searched).forEach(name -> addSearch(columnsOf(name)));
  }

  /** The columns that a table of format 1 shares with this one: values and unique digests. */
  public EntityTable withoutDerivedText() {
    var table = new EntityTable(codec, language, collation, Set.of());
    table
        .columns
        .values()
        .removeIf(column -> column.type() == ColumnType.TEXT && column.name().contains("_"));
    return table;
  }

  /** The entity's fields that any projection searches, its own or through refs. */
  public static Set<String> searchedFields(EffectiveBlueprint program, Entity entity) {
    Set<String> names = new HashSet<>();
    for (Entity root : program.entities().values()) {
      for (Projection projection : root.projections().values()) {
        for (String path : projection.search()) {
          String[] steps = path.split("\\.", -1);
          Entity owner = root;
          for (int i = 0; i < steps.length - 1; i++) {
            owner = program.entity(((FieldType.Ref) owner.field(steps[i]).type()).to());
          }
          if (owner.name().equals(entity.name())) {
            names.add(steps[steps.length - 1]);
          }
        }
      }
    }
    return names;
  }

  public Collation collation() {
    return collation;
  }

  /** The columns whose values are in the search index. */
  public List<TableColumn> searchedColumns() {
    return List.copyOf(searchedColumns);
  }

  /** The keys of each index that holds the live rows in an order. */
  public List<List<Projection.Order>> orders() {
    return List.copyOf(orders);
  }

  /** Whether a field is a key of any of the {@link #orders}. */
  public boolean isOrderKey(String field) {
    return orders.stream().flatMap(List::stream).anyMatch(key -> key.field().equals(field));
  }

  public Entity entity() {
    return codec.entity();
  }

  /** The table's name within a read model version. */
  public String suffix() {
    return "e" + codec.id();
  }

  /** A field, {@code id} or {@code version}. */
  public FieldColumns columnsOf(String name) {
    return switch (name) {
      case "id" -> ID;
      case "version" -> VERSION;
      default -> columnsOf(entity().field(name));
    };
  }

  /** The suffix of the index that holds the live rows in this order, and by id within it. */
  public Optional<String> indexOn(List<Projection.Order> order) {
    return isIndexable(order) ? index(orderColumns(order)) : Optional.empty();
  }

  /** The suffix of the index that finds rows by a field's value, if it is unique or a ref. */
  public Optional<String> indexOn(String field) {
    return uniqueKey(field)
        .flatMap(key -> index(digestColumn(key)))
        .or(() -> index(refColumns(columnsOf(field))));
  }

  /** The suffix of the index by which a query finds a collection's members. */
  public String indexOn(CollectionField collection) {
    return collection
        .conditions()
        .findAny()
        .flatMap(condition -> index(memberColumns(collection.by(), condition)))
        .orElseGet(() -> indexOnRef(columnsOf(collection.by())));
  }

  private String memberColumns(String ref, String condition) {
    return columnsOf(ref).column() + ", tenant, " + columnsOf(condition).column();
  }

  public String indexOnRef(FieldColumns ref) {
    return index(refColumns(ref)).orElseThrow();
  }

  /**
   * How an index finds the rows whose field has one of some values, if the field is unique. Empty
   * text is in no index.
   */
  public Optional<Lookup> lookup(String tenant, String field, List<Object> values) {
    return uniqueKey(field)
        .filter(key -> !values.contains(""))
        .map(
            key ->
                new Lookup(
                    digestColumn(key),
                    values.stream().map(value -> digestOf(tenant, key, value)).toList()));
  }

  private Optional<UniqueKey> uniqueKey(String field) {
    return entity().uniqueKeys().stream()
        .filter(key -> key.fields().equals(List.of(field)))
        .findFirst();
  }

  private Optional<String> index(String keys) {
    return indexes.containsKey(keys)
        ? Optional.of(suffix() + "_i" + indexes.headMap(keys).size())
        : Optional.empty();
  }

  private static String refColumns(FieldColumns ref) {
    return ref.column() + ", tenant, born";
  }

  private byte[] digestOf(String tenant, UniqueKey key, Object value) {
    @Nullable Object[] values = new Object[entity().fields().size()];
    values[entity().field(key.fields().get(0)).slot()] = value;
    return tenantDigest(
        tenant,
        requireNonNull(UniqueKeyDigest.digest(new Row(entity(), "", 0, 0, false, values), key)));
  }

  public FieldColumns columnsOf(Field field) {
    return new FieldColumns("f" + codec.fieldId(field), field.type());
  }

  public List<TableColumn> columns() {
    return List.copyOf(columns.values());
  }

  public String placeColumn(MemberOrder order) {
    return requireNonNull(places.get(order.token())).name();
  }

  /** The indexes that find members in order, which a projector needs while it fills the table. */
  public List<String> createPlaceIndexes(
      ReadModelVersion version, String leading, SQLDialect dialect) {
    return places.values().stream()
        .map(place -> place.createIndex(version.name(suffix()), leading, dialect))
        .distinct()
        .toList();
  }

  public String digestColumn(UniqueKey key) {
    String ids = key.fields().stream().map(name -> columnsOf(name).column()).collect(joining(" "));
    return "u_" + Sha256.hex((ids + key.caseInsensitive()).getBytes(UTF_8)).substring(0, 16);
  }

  /** The tenant is hashed in, so that a look-up names one column and has one plan. */
  public static byte[] tenantDigest(String tenant, String digest) {
    return Sha256.of((digest + tenant).getBytes(UTF_8));
  }

  public String createTable(ReadModelVersion version, SQLDialect dialect) {
    return "create table "
        + version.name(suffix())
        + columns.values().stream()
            .sorted(Comparator.comparingInt(EntityTable::placeInRow))
            .map(column -> column.declaration(dialect))
            .collect(joining(", ", " (", ", primary key (tenant, id))"))
        // Room on each page lets PostgreSQL update a row without touching its indexes.
        + (dialect == SQLDialect.H2 ? "" : " with (fillfactor = 80)");
  }

  /**
   * PostgreSQL decodes a row up to the last column that a statement reads. So what every scan tests
   * comes first, then numbers and times, then texts, and last what is derived from them.
   */
  private static int placeInRow(TableColumn column) {
    String name = column.name();
    if (name.equals(TENANT) || name.equals(DELETED)) {
      return 0;
    }
    if (name.contains("_") && !name.endsWith(FieldColumns.COMPOSED_SUFFIX)) {
      return 4;
    }
    return name.equals(ID.column()) ? 2 : column.type() == ColumnType.TEXT ? 3 : 1;
  }

  /**
   * PostgreSQL's indexes are partial. That also keeps a plan made for an empty table from finding
   * an id through any index but the primary key.
   */
  public List<String> createIndexes(ReadModelVersion version, SQLDialect dialect) {
    return createIndexes(version, keys -> keys, dialect);
  }

  /**
   * The same for a history table, with the columns that say when a row was valid. A ref's index
   * passes over the referrers' old versions, in place of giving their order.
   */
  public List<String> createHistoryIndexes(ReadModelVersion version, SQLDialect dialect) {
    Map<String, String> ofRefs = new HashMap<>();
    for (Field field : entity().slots()) {
      FieldColumns own = columnsOf(field);
      if (field.type() instanceof FieldType.Ref) {
        ofRefs.put(refColumns(own), own.column() + ", tenant, till, since");
      }
    }
    return createIndexes(
        version, keys -> ofRefs.getOrDefault(keys, keys + ", till, since"), dialect);
  }

  private List<String> createIndexes(
      ReadModelVersion version, UnaryOperator<String> columns, SQLDialect dialect) {
    List<String> statements = new ArrayList<>();
    indexes.forEach(
        (keys, condition) ->
            statements.add(
                "create index %s on %s (%s)%s"
                    .formatted(
                        version.name(index(keys).orElseThrow()),
                        version.name(suffix()),
                        columns.apply(keys),
                        dialect == SQLDialect.H2 ? "" : " where " + condition)));
    return statements;
  }

  private void addField(Field field) {
    FieldColumns own = columnsOf(field);
    String name = own.column();
    int scale = field.type() instanceof FieldType.Decimal decimal ? decimal.scale() : 0;
    add(
        TableColumn.ofFields(
            name, own.columnType(), scale, List.of(field), (tenant, row) -> row.get(field)));
    if (own.isText()) {
      addText(own);
    }
    if (own.hasComposedColumn()) {
      addDerivedText(own, own.composedColumn(), EntityTable::composedIfDifferent);
    }
    if (field.type() instanceof FieldType.Ref) {
      indexes.put(refColumns(own), name + " is not null");
    }
  }

  private void addText(FieldColumns text) {
    addDerivedText(text, text.foldColumn(), CaseFolding::fold);
    addDerivedText(text, text.keyColumn(), collation::key);
  }

  private void addSearch(FieldColumns searched) {
    searchedColumns.add(requireNonNull(columns.get(searched.column())));
    indexes.put("born, tenant", "born is not null"); // The search index names rows by it.
    if (searched.isText()) {
      addDerivedText(searched, searched.unaccentedColumn(), SearchText::foldIfAccented);
    }
  }

  private static @Nullable String composedIfDifferent(String text) {
    String composed = UnicodeText.compose(text);
    return composed.equals(text) ? null : composed;
  }

  private void addUniqueKey(UniqueKey key) {
    String name = digestColumn(key);
    add(
        TableColumn.ofFields(
            name,
            ColumnType.DIGEST,
            0,
            key.fields().stream().map(entity()::field).toList(),
            (tenant, row) -> {
              String digest = UniqueKeyDigest.digest(row, key, language);
              return digest == null ? null : tenantDigest(tenant, digest);
            }));
    // Not unique: a rebuild passes through states from before the key was declared.
    indexes.put(name, name + " is not null");
  }

  private void addOrder(List<Projection.Order> order) {
    if (isIndexable(order)) {
      for (Projection.Order key : order) {
        FieldColumns own = columnsOf(key.field());
        if (own.isText()) {
          addDerivedText(own, own.prefixColumn(), collation::prefix);
        }
      }
      orders.add(order);
      indexes.put(orderColumns(order), "not deleted");
    }
  }

  private static boolean isIndexable(List<Projection.Order> order) {
    Set<String> local =
        Set.copyOf(
            order.stream()
                .map(Projection.Order::field)
                .filter(path -> !path.contains("."))
                .toList());
    return !order.isEmpty()
        && order.size() <= Entity.MAX_INDEX_KEYS
        && local.size() == order.size();
  }

  private String orderColumns(List<Projection.Order> order) {
    return order.stream()
        .map(
            key ->
                columnsOf(key.field()).indexedColumn()
                    + (key.descending() ? " desc" : "")
                    + " nulls last")
        .collect(joining(", ", "tenant, ", ", id"));
  }

  private void addDerivedText(
      FieldColumns text, String name, Function<String, @Nullable String> function) {
    add(requireNonNull(columns.get(text.column())).derivedText(name, function));
  }

  private void add(TableColumn column) {
    columns.put(column.name(), column);
  }
}
