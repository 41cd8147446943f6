package dev.docket.internal.projection.history;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.model.Collation;
import dev.docket.internal.blueprint.model.Computation;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.deployment.ChoiceMapping;
import dev.docket.internal.deployment.EntityCodec;
import dev.docket.internal.deployment.FieldLineage;
import dev.docket.internal.deployment.IdLayout;
import dev.docket.internal.deployment.Program;
import dev.docket.internal.projection.engine.ReadModelVersion;
import dev.docket.internal.projection.table.ColumnType;
import dev.docket.internal.projection.table.EntityTable;
import dev.docket.internal.projection.table.StoredList;
import dev.docket.internal.projection.table.TableColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jooq.SQLDialect;
import org.jooq.Select;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * A range of the log during which the program in force gave some entities other values than the
 * present program would. That program projects the log into history tables of its own, so a query
 * of the past sees the values of the time. Refs that kept their values, and fields added since,
 * still come from the present program's history tables.
 */
public final class ProgramPeriod {
  private final Program program;
  private final EffectiveBlueprint present;
  private final Collation collation;
  private final LogSpan span;
  private final Map<String, Entity> projectedEntities = new TreeMap<>();

  /** By the entity's present name. */
  private final Map<String, EntityView> views = new HashMap<>();

  /**
   * An entity under its present names, with the ids and types of the period.
   *
   * @param past the fields that come from the period's own table, with today's names for their
   *     choices
   * @param held that table's columns. An enum that is now a string has no composed column there
   */
  private record EntityView(EntityTable table, Map<String, ChoiceMapping> past, Set<String> held) {}

  ProgramPeriod(FieldLineage lineage, Set<Integer> changedEntities, LogSpan span) {
    program = lineage.earlier();
    present = lineage.later().blueprint();
    collation = new Collation(present.locale());
    this.span = span;
    for (int id : changedEntities) {
      EntityCodec then = program.codec(id).orElseThrow();
      EntityCodec now = lineage.later().codec(id).orElseThrow();
      addWithMembers(then.entity());
      views.put(now.entity().name(), view(then, now, lineage.links(id)));
    }
  }

  /**
   * The columns that {@link #rows} gives for an entity, if the period has values of its own for it.
   */
  public Optional<EntityTable> table(String entity) {
    return Optional.ofNullable(views.get(entity)).map(EntityView::table);
  }

  /** An entity's rows at a position in this period, if the period has values of its own for it. */
  public Optional<Select<?>> rows(
      ReadModelVersion history, String entity, long position, SQLDialect dialect) {
    return Optional.ofNullable(views.get(entity))
        .map(view -> rows(history, view, position, dialect));
  }

  Program program() {
    return program;
  }

  LogSpan span() {
    return span;
  }

  /** The entities with values of their own in this period, and all that those count or sum. */
  Collection<Entity> projectedEntities() {
    return projectedEntities.values();
  }

  /** The tables of the {@link #projectedEntities}. */
  List<EntityTable> projectedTables() {
    return projectedEntities().stream()
        .map(entity -> projectedTable(program.codec(entity)))
        .toList();
  }

  /** It has the present order of text, and serves whichever fields are searched now. */
  private EntityTable projectedTable(EntityCodec then) {
    return new EntityTable(
        then, LanguageVersion.LATEST, collation, then.entity().fields().keySet());
  }

  /** Names its tables within a version of the history, such as {@code docket_history3_g12_e1}. */
  ReadModelVersion within(ReadModelVersion history) {
    return new ReadModelVersion(history.family() + history.number() + "_g", program.generation());
  }

  private Select<?> rows(
      ReadModelVersion history, EntityView view, long position, SQLDialect dialect) {
    String suffix = view.table().suffix();
    Table<?> latest = history.table(suffix).as("h");
    Table<?> past = within(history).table(suffix).as("p");
    List<org.jooq.Field<Object>> columns = new ArrayList<>();
    for (TableColumn column : view.table().columns()) {
      Field source =
          column.sources().stream()
              .filter(of -> view.past().containsKey(of.name()))
              .findFirst()
              .orElse(null);
      org.jooq.Field<Object> value =
          source != null && !view.held().contains(column.name())
              ? DSL.field("cast(null as varchar)")
              : DSL.field(DSL.name((source != null ? past : latest).getName(), column.name()));
      columns.add(
          (source == null ? value : renamed(view, source, column, value, dialect))
              .as(column.name()));
    }
    return DSL.select(columns)
        .from(latest)
        .join(past)
        .on("p.tenant = h.tenant and p.id = h.id")
        .where(
            "h.since <= {0} and h.till > {0} and p.since <= {0} and p.till > {0}",
            DSL.inline(position));
  }

  /** Each column that follows from a renamed choice takes what the new name gives. */
  private static org.jooq.Field<Object> renamed(
      EntityView view,
      Field source,
      TableColumn column,
      org.jooq.Field<Object> held,
      SQLDialect dialect) {
    ChoiceMapping choices = requireNonNull(view.past().get(source.name()));
    if (column.type() == ColumnType.LIST) {
      return StoredList.renamed(held, choices, dialect);
    }
    Entity entity = view.table().entity();
    Map<org.jooq.Field<Object>, org.jooq.Field<Object>> cases = new LinkedHashMap<>();
    for (String former : choices.changed().keySet()) {
      @Nullable Object[] values = new Object[entity.slots().size()];
      values[source.slot()] = choices.rename(former);
      Object value = column.valueOf("", new Row(entity, "", 0, 0, false, values));
      cases.put(
          DSL.inline(ColumnType.encode(former, dialect)),
          DSL.inline(value == null ? null : ColumnType.encode(value, dialect)));
    }
    return cases.isEmpty()
        ? held
        : DSL.case_(DSL.field(DSL.name("p", view.table().columnsOf(source).column())))
            .mapFields(cases)
            .else_(held);
  }

  private void addWithMembers(Entity entity) {
    if (projectedEntities.put(entity.name(), entity) == null) {
      for (Field field : entity.slots()) {
        if (field.computation() instanceof Computation.Rollup rollup) {
          addWithMembers(program.blueprint().entity(entity.collection(rollup.collection()).of()));
        }
      }
    }
  }

  /**
   * The entity has no unique keys, projections, indexes or orders, since a period's tables have no
   * index for them.
   */
  private EntityView view(EntityCodec then, EntityCodec now, List<FieldLineage.Link> links) {
    Entity entity = now.entity();
    Map<String, Field> fields = new LinkedHashMap<>(entity.fields());
    Map<String, IdLayout.FieldId> ids = new HashMap<>();
    fields.forEach((name, field) -> ids.put(name, IdLayout.FieldId.of(now.fieldId(field))));
    Map<String, ChoiceMapping> past = new HashMap<>();
    for (FieldLineage.Link link : links) {
      Field field = link.is();
      boolean migratedRef =
          then.fieldId(link.was()) != now.fieldId(field)
              && ColumnType.of(link.was().type()) == ColumnType.TEXT;
      if (!(field.type() instanceof FieldType.Ref) || migratedRef) {
        past.put(field.name(), link.choices());
        fields.put(field.name(), field.withType(shownAs(link.was().type(), field.type())));
        ids.put(field.name(), IdLayout.FieldId.of(then.fieldId(link.was())));
      }
    }
    var shown =
        new Entity(
            entity.name(),
            entity.module(),
            entity.label(),
            entity.title(),
            entity.renamedFrom(),
            entity.facets(),
            fields,
            List.copyOf(fields.values()),
            entity.collections(),
            List.of(),
            List.of(),
            Map.of(),
            List.of(),
            entity.referrers(),
            entity.rollups(),
            List.of());
    return new EntityView(
        new EntityTable(
            new EntityCodec(shown, new IdLayout.EntityIds(now.id(), ids)),
            LanguageVersion.LATEST,
            collation,
            EntityTable.searchedFields(present, entity)),
        past,
        projectedTable(then).columns().stream().map(TableColumn::name).collect(Collectors.toSet()));
  }

  /** The type of the time, unless the present one shows the same values as they were. */
  private static FieldType shownAs(FieldType was, FieldType is) {
    if (was instanceof FieldType.ListOf former && is instanceof FieldType.ListOf list) {
      return new FieldType.ListOf(shownAs(former.item(), list.item()), former.maxItems());
    }
    if (was instanceof FieldType.Whole && is instanceof FieldType.Decimal) {
      return new FieldType.Decimal(0, null, null);
    }
    return ColumnType.of(was) == ColumnType.of(is) && !(is instanceof FieldType.Decimal) ? is : was;
  }
}
