package dev.docket.internal.cli.adopt;

import dev.docket.internal.blueprint.model.Cascade;
import dev.docket.internal.blueprint.symbol.SymbolTableBuilder;
import dev.docket.internal.cli.adopt.Sql.Call;
import dev.docket.internal.cli.adopt.Sql.Literal;
import dev.docket.internal.cli.adopt.Sql.Name;
import dev.docket.internal.cli.adopt.Table.Column;
import dev.docket.internal.cli.adopt.Table.ForeignKey;
import dev.docket.internal.cli.adopt.TableReader.Join;
import dev.docket.internal.json.Json;
import java.sql.DatabaseMetaData;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Gives an entity its stored fields: a ref for each foreign key, and one for each other column. */
record FieldMapper(
    MappedEntity entity, Function<Table, MappedEntity> entities, Omissions omissions) {

  void map() {
    Table table = entity.table();
    List<Join> refs = new ArrayList<>();
    for (Join join : entity.reader.joins()) {
      if (entity.profile.isDangling(join.key())) {
        note(join.key().columns(), "is no ref, since some rows name a target that does not exist.");
      } else {
        refs.add(join);
      }
    }
    for (Column column : entity.reader.columns()) {
      for (Join join : refs) {
        if (join.key().columns().get(0).equals(column.name())) {
          addRef(join);
        }
      }
      if (!isCarriedBy(refs, column) && !isId(column)) {
        addColumn(column);
      }
    }
    entity.fields.forEach(this::noteOverlap);
    if (table.key().isEmpty()) {
      omissions.add(table.name(), "has no key, so a row that changes is a new row to a later run.");
    }
  }

  private void noteOverlap(MappedField ref) {
    for (MappedField other : entity.fields) {
      if (ref.columns().size() > 1
          && !other.equals(ref)
          && !Collections.disjoint(ref.columns(), other.columns())) {
        note(
            ref.columns(),
            "nothing checks that %s agrees with %s.".formatted(ref.name(), other.name()));
      }
    }
  }

  private boolean isId(Column column) {
    return entity.table().key().equals(List.of(column.name()))
        && entity.profile.of(column).isSurrogate();
  }

  /**
   * Whether refs say all that the column does. They do not if a row fills it without the rest of a
   * composite key, or a unique key takes it without the rest.
   */
  private boolean isCarriedBy(List<Join> refs, Column column) {
    List<ForeignKey> keys =
        refs.stream().map(Join::key).filter(key -> key.columns().contains(column.name())).toList();
    return keys.stream().anyMatch(key -> !entity.profile.isPartlyNull(key))
        && entity.table().indexes().stream()
            .filter(index -> index.unique() && index.keys().contains(column.name()))
            .allMatch(
                index -> keys.stream().anyMatch(key -> index.keys().containsAll(key.columns())));
  }

  private void addRef(Join join) {
    List<String> columns = join.key().columns();
    MappedEntity target = entities.apply(join.target());
    ObjectNode field = Json.object().put("type", "ref").put("to", target.nameFrom(entity));
    if (columns.stream().noneMatch(name -> entity.table().column(name).nullable())) {
      field.put("required", true);
    }
    int rule = join.key().deleteRule();
    if (rule == DatabaseMetaData.importedKeyCascade) {
      field.put("onDelete", Cascade.CASCADE);
    } else if (rule == DatabaseMetaData.importedKeySetNull
        && columns.size() == 1
        && !field.has("required")) {
      field.put("onDelete", Cascade.CLEAR);
    } else if (rule != DatabaseMetaData.importedKeyRestrict
        && rule != DatabaseMetaData.importedKeyNoAction) {
      note(columns, "refuses the deletion of its target, in place of its ON DELETE action.");
    }
    if (columns.stream().anyMatch(name -> entity.table().column(name).defaultSql() != null)) {
      note(columns, "has no default.");
    }
    String words = String.join(" ", Names.words(columns.get(0))).replaceFirst("(^| )id$", "");
    String name = columns.size() > 1 || words.isEmpty() ? target.name : words;
    add(name, field, columns, null, join);
  }

  private void addColumn(Column column) {
    List<String> columns = List.of(column.name());
    ColumnProfile profile = entity.profile.of(column);
    if (profile.isTooLong()) {
      note(columns, "the column is left out, since some values are too long for a field.");
      return;
    }
    ObjectNode field = profile.declare(what -> note(columns, what));
    if (column.generated()) {
      note(columns, "is stored as it is, and no longer generated.");
    } else if (column.defaultSql() != null && !addDefault(field, column.defaultSql())) {
      note(columns, "the default %s is left out.".formatted(column.defaultSql()));
    }
    add(column.name(), field, columns, column, null);
  }

  private static boolean addDefault(ObjectNode field, String sql) {
    if (sql.matches("(?i)null(::.*)?")) {
      return true;
    }
    Sql value;
    try {
      value = SqlParser.parse(sql);
    } catch (Sql.Unsupported unsupported) {
      return false;
    }
    if (value instanceof Literal literal) {
      field.set("default", Json.tree(literal.value()));
      return true;
    }
    String word = value instanceof Name name ? name.text() : ((Call) value).operator();
    String type = field.path("type").asString();
    if (type.matches("date|timestamp")
        && word.toLowerCase(Locale.ROOT)
            .matches("now|current_timestamp|localtimestamp|current_" + type)) {
      field.put("initial", type.equals("date") ? "today" : "now");
    }
    return field.has("initial");
  }

  private void add(
      String written,
      ObjectNode field,
      List<String> columns,
      @Nullable Column column,
      @Nullable Join join) {
    if (entity.fields.size() == SymbolTableBuilder.MAX_FIELDS) {
      note(columns, "the column is left out, since the entity has all the fields that it may.");
      return;
    }
    String name = entity.names.claim(written);
    if (!Names.isFaithful(name, written)) {
      field.put("label", written);
    }
    entity.fields.add(new MappedField(name, field, columns, column, join));
  }

  private void note(List<String> columns, String what) {
    omissions.add(entity.table(), String.join(", ", columns), what);
  }
}
