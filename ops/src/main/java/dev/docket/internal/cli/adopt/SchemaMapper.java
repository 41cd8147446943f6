package dev.docket.internal.cli.adopt;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.symbol.SymbolTableBuilder;
import dev.docket.internal.cli.adopt.Table.Column;
import dev.docket.internal.cli.adopt.Table.ForeignKey;
import dev.docket.internal.cli.adopt.TableReader.Join;
import dev.docket.internal.projection.engine.ProgressListener;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes an entity of each table, and a module of each schema. */
final class SchemaMapper {
  private final SourceDatabase source;
  private final IgnoredNames ignored;
  private final Omissions omissions;
  private final IdentityHashMap<Table, MappedEntity> entities = new IdentityHashMap<>();

  SchemaMapper(SourceDatabase source, IgnoredNames ignored, Omissions omissions) {
    this.source = source;
    this.ignored = ignored;
    this.omissions = omissions;
  }

  /** Reads every row. The schema {@code public} takes the program's name. */
  List<MappedEntity> map(
      List<Table> tables, String program, ZoneId zone, ProgressListener progress) {
    var moduleNames = new Names("module", List.of());
    Map<String, String> modules = new HashMap<>();
    Map<String, Names> entityNames = new HashMap<>();
    for (Table table : tables) {
      String module =
          modules.computeIfAbsent(
              table.schema(),
              schema -> moduleNames.claim(schema.equalsIgnoreCase("public") ? program : schema));
      String name =
          entityNames
              .computeIfAbsent(module, key -> new Names("table", List.of()))
              .claim(table.name());
      var reader = new TableReader(source, table, columns(table), joins(table, tables));
      entities.put(table, new MappedEntity(module, name, reader, new TableProfile(reader, zone)));
      progress.reached(entities.size(), tables.size());
    }
    List<MappedEntity> all = tables.stream().map(this::entity).toList();
    for (MappedEntity entity : all) {
      new FieldMapper(entity, this::entity, omissions).map();
      relaxCycles(entity);
      new ConstraintMapper(entity, omissions).map();
    }
    all.forEach(this::addCollections);
    return all;
  }

  private MappedEntity entity(Table table) {
    return requireNonNull(entities.get(table));
  }

  private List<Column> columns(Table table) {
    List<Column> columns = new ArrayList<>();
    for (Column column : table.columns()) {
      if (ignored.has(table, column.name())) {
        omissions.add(table, column.name(), "the column is ignored.");
      } else {
        columns.add(column);
      }
    }
    return columns;
  }

  private List<Join> joins(Table table, List<Table> tables) {
    List<Join> joins = new ArrayList<>();
    List<ForeignKey> unjoined = new ArrayList<>();
    for (ForeignKey key : table.foreignKeys()) {
      if (key.columns().stream().noneMatch(column -> ignored.has(table, column))) {
        tables.stream()
            .filter(target -> target.isTargetOf(key) && !target.key().isEmpty())
            .findFirst()
            .ifPresentOrElse(target -> joins.add(new Join(key, target)), () -> unjoined.add(key));
      }
    }
    // PostgreSQL repeats a foreign key for each partition of its target.
    unjoined.removeIf(
        key -> joins.stream().anyMatch(join -> join.key().columns().equals(key.columns())));
    for (ForeignKey key : unjoined) {
      omissions.add(
          table,
          String.join(", ", key.columns()),
          "is no ref, since %s is left out or has no key.".formatted(key.target()));
    }
    return joins;
  }

  /** No first instance of a cycle of required refs could be created. */
  private void relaxCycles(MappedEntity entity) {
    for (MappedField field : entity.fields) {
      if (leadsTo(field, entity, new HashSet<>())) {
        field.declaration().remove("required");
        omissions.add(
            entity.table(), field.heading(), "is optional, since it closes a cycle of refs.");
      }
    }
  }

  private boolean leadsTo(MappedField ref, MappedEntity goal, Set<MappedEntity> seen) {
    if (ref.join() == null || !ref.isRequired()) {
      return false;
    }
    MappedEntity target = entity(ref.join().target());
    return target.equals(goal)
        || (seen.add(target) && target.fields.stream().anyMatch(next -> leadsTo(next, goal, seen)));
  }

  private void addCollections(MappedEntity member) {
    for (MappedField ref : member.fields) {
      if (ref.join() == null) {
        continue;
      }
      MappedEntity owner = entity(ref.join().target());
      if (owner.fields.size() + owner.collections.size() >= SymbolTableBuilder.MAX_FIELDS) {
        omissions.add(member.table(), ref.heading(), "has no collection: its target is full.");
        continue;
      }
      boolean alone =
          !owner.equals(member)
              && member.fields.stream()
                      .filter(
                          one -> one.join() != null && owner.table().isTargetOf(one.join().key()))
                      .count()
                  == 1;
      String name = plural(member.name) + (alone ? "" : " by " + ref.name());
      owner
          .collections
          .putObject(owner.names.claim(name))
          .put("type", "collection")
          .put("of", member.nameFrom(owner))
          .put("by", ref.name());
    }
  }

  private static String plural(String name) {
    if (name.matches(".*(ss|us|x|ch|sh)")) {
      return name + "es";
    }
    return name.endsWith("s") ? name : name.replaceFirst("(?<=[^aeiou])y$", "ie") + "s";
  }
}
