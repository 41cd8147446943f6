package dev.docket.internal.cli.adopt;

import static java.util.stream.Collectors.joining;

import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.LinkResult;
import dev.docket.internal.blueprint.Linker;
import dev.docket.internal.cli.io.CommandFailure;
import dev.docket.internal.json.Json;
import dev.docket.link.Installed;
import dev.docket.link.LinkFault;
import dev.docket.source.ProgramSource;
import java.time.ZoneId;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes the entities as a program that links. Its roles are new, so nobody has them yet. */
record ProgramWriter(String name, ZoneId zone, List<MappedEntity> entities, Omissions omissions) {
  private static final String TITLE = "(?i).*(name|title|label|email|code|number)";

  /** The linker judges defaults and invariants, and those that it refuses are left out. */
  String write() {
    while (true) {
      String yaml = YamlWriter.write(program());
      LinkResult result = new Linker(Installed.BUILT_IN).link(ProgramSource.ofText(name, yaml));
      if (!(result instanceof LinkResult.Refused refused)) {
        return heading() + yaml;
      }
      if (refused.faults().stream().filter(this::omit).toList().isEmpty()) {
        throw new CommandFailure(
            "The schema does not fit a program. Leave out some of it with --ignore.\n"
                + refused.render());
      }
    }
  }

  private boolean omit(LinkFault fault) {
    for (MappedEntity entity : entities) {
      String member = fault.token().replace(entity.fullName() + ".identity.", "");
      MappedEntity.Invariant invariant = entity.invariants.remove(member);
      if (invariant != null) {
        ConstraintMapper.omit(entity.table(), invariant.source(), omissions);
        return true;
      }
      for (MappedField field : entity.fields) {
        JsonNode value = field.name().equals(member) ? field.declaration().remove("default") : null;
        if (value != null) {
          omissions.add(entity.table(), field.heading(), "the default " + value + " is left out.");
          return true;
        }
      }
    }
    return false;
  }

  private String heading() {
    List<String> lines = omissions.lines();
    return lines.isEmpty()
        ? ""
        : lines.stream()
            .map(line -> "# - " + line + "\n")
            .collect(joining("", "# Where this program differs from its source database:\n", "\n"));
  }

  private ObjectNode program() {
    ObjectNode program = Json.object().put("blueprint", name);
    program.putArray("roles").add(role("reader")).add(role("editor")).add(role("importer"));
    ObjectNode modules = program.put("timeZone", zone.getId()).putObject("modules");
    for (MappedEntity entity : entities) {
      modules
          .withObjectProperty(entity.module)
          .withObjectProperty("entities")
          .set(entity.name, entity(entity));
    }
    return program;
  }

  private ObjectNode entity(MappedEntity entity) {
    ObjectNode declared = Json.object();
    if (!Names.isFaithful(entity.name, entity.table().name())) {
      declared.put("label", entity.table().name());
    }
    List<String> names = titles(entity);
    if (!names.isEmpty()) {
      declared.put("title", names.get(0));
    }
    declared.putObject("import").putArray("roles").add(role("importer")).add(Roles.ADMIN);
    if (!entity.indexes.isEmpty()) {
      declared.set("indexes", Json.tree(entity.indexes));
    }
    declared.putObject("facets").set("identity", facet(entity));
    ObjectNode list = declared.putObject("projections").putObject("list");
    list.putArray("roles").add(role("reader")).add(role("editor")).add(role("importer"));
    list.set("fields", Json.tree(entity.fields.stream().map(MappedField::name).toList()));
    if (!names.isEmpty()) {
      list.set("search", Json.tree(names)).putArray("sort").add(names.get(0));
    }
    return declared;
  }

  /** The fields that people are likely to know an instance by. */
  private static List<String> titles(MappedEntity entity) {
    return entity.fields.stream()
        .filter(field -> field.type().equals("string") && field.name().matches(TITLE))
        .filter(field -> !field.name().matches("(?i).*(postal|post|zip)code"))
        .map(MappedField::name)
        .toList();
  }

  private ObjectNode facet(MappedEntity entity) {
    ObjectNode facet = Json.object();
    ObjectNode fields = facet.putObject("fields");
    entity.fields.forEach(field -> fields.set(field.name(), field.declaration()));
    fields.setAll(entity.collections);
    if (!entity.unique.isEmpty()) {
      facet.set("unique", Json.tree(entity.unique));
    }
    entity.invariants.forEach(
        (key, invariant) ->
            facet
                .withObjectProperty("invariants")
                .putObject(key)
                .put("check", invariant.expression()));
    for (String action : List.of("create", "update", "delete")) {
      facet.withObjectProperty("actions").putObject(action).putArray("roles").add(role("editor"));
    }
    return facet;
  }

  private String role(String kind) {
    return name + "-" + kind;
  }
}
