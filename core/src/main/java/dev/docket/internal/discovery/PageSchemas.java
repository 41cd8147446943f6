package dev.docket.internal.discovery;

import dev.docket.discovery.EntityEntry;
import dev.docket.discovery.Manifest;
import dev.docket.discovery.ProjectionEntry;
import dev.docket.internal.json.Json;
import dev.docket.query.QueryField;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/**
 * Adds the schemas of a program's rows and pages, and makes {@code QueryRecord} the union of its
 * entities' pages. Rows have no constraints, since a stored value may be older than they are.
 */
final class PageSchemas {
  private static final String UNION = "QueryRecord";

  private final ObjectNode schemas;
  private final ObjectNode untypedPage;
  private final Map<String, List<ProjectionEntry>> byEntity;
  private final Manifest manifest;

  PageSchemas(ObjectNode schemas, Manifest manifest) {
    this.schemas = schemas;
    this.manifest = manifest;
    untypedPage = schemas.withObjectProperty(UNION);
    byEntity =
        manifest.projections().stream().collect(Collectors.groupingBy(ProjectionEntry::entity));
  }

  void add() {
    ObjectNode union = Json.object();
    for (EntityEntry entity : manifest.entities()) {
      String name = entity.entity();
      List<ProjectionEntry> projections = byEntity.get(name);
      if (projections != null) {
        projections.forEach(this::addProjection);
        schemas.set(name + ".QueryRow", queryRow(entity, projections));
        schemas.set(name + ".QueryPage", page(projections, name + ".QueryRow"));
        JsonSchemas.addVariant(union, name + ".QueryPage", "entity", List.of(name));
        schemas.set(UNION, union);
      }
    }
  }

  private void addProjection(ProjectionEntry projection) {
    String name = projection.entity() + "." + projection.projection();
    ObjectNode row = schemas.putObject(name + ".Row");
    row.put("type", "object").put("title", projection.label());
    for (QueryField field : projection.fields()) {
      row.withObjectProperty("properties")
          .set(field.name(), cell(projection, field).put("title", field.label()));
      row.withArrayProperty("required").add(field.name());
    }
    schemas.set(name + ".Page", page(List.of(projection), name + ".Row"));
  }

  /**
   * The query decides which members a row has, so each is optional. Any others are the columns of a
   * group.
   */
  private ObjectNode queryRow(EntityEntry entity, List<ProjectionEntry> projections) {
    Map<String, Set<ObjectNode>> cells = new LinkedHashMap<>();
    for (ProjectionEntry projection : projections) {
      for (QueryField field : projection.fields()) {
        cells
            .computeIfAbsent(field.name(), first -> new LinkedHashSet<>())
            .add(cell(projection, field));
      }
    }
    ObjectNode row = Json.object().put("type", "object").put("title", entity.label());
    ObjectNode properties = row.putObject("properties");
    cells.forEach(
        (name, types) ->
            properties.set(
                name,
                types.size() == 1
                    ? types.iterator().next()
                    : Json.object().set("anyOf", Json.array().addAll(types))));
    for (EntityEntry.CollectionEntry collection : entity.collections()) {
      if (byEntity.containsKey(collection.of())) {
        properties.set(collection.name(), included(collection.of() + ".QueryRow"));
      }
    }
    return row.set("additionalProperties", JsonSchemas.reference("Scalar"));
  }

  private static ObjectNode cell(ProjectionEntry projection, QueryField field) {
    ObjectNode schema = JsonSchemas.value(field);
    return !projection.grouped() && List.of("id", "version").contains(field.name())
        ? schema
        : JsonSchemas.orNull(schema);
  }

  private static ObjectNode included(String row) {
    ObjectNode members = Json.object().put("type", "object");
    members.putArray("required").add("rows").add("total");
    members.withObject("/properties/total").put("type", "integer").put("format", "int64");
    members.withObjectProperty("properties").set("rows", JsonSchemas.arrayOf(row));
    return members;
  }

  private ObjectNode page(List<ProjectionEntry> projections, String row) {
    ObjectNode page = untypedPage.deepCopy();
    page.withObjectProperty("properties")
        .set("entity", JsonSchemas.oneOfTexts(List.of(projections.get(0).entity())))
        .set(
            "projection",
            JsonSchemas.oneOfTexts(projections.stream().map(ProjectionEntry::projection).toList()))
        .set("rows", JsonSchemas.arrayOf(row));
    return page;
  }
}
