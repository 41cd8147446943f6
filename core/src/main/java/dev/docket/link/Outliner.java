package dev.docket.link;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.identity.Roles;
import dev.docket.link.Outline.ActionPart;
import dev.docket.link.Outline.Constants;
import dev.docket.link.Outline.EntityPart;
import dev.docket.link.Outline.FacetPart;
import dev.docket.link.Outline.FieldPart;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Builds a program's {@link Outline}. It expands reusable facets, merges the fields of each
 * entity's facets, and adds the standard actions.
 */
final class Outliner {
  static final int MAX_ENTITIES = 500;
  static final int MAX_FIELDS = 200;
  static final int MAX_FACETS = 50;
  static final int MAX_ACTIONS = 10_000;
  static final List<String> BUILT_IN_ROLES =
      List.of(Roles.ADMIN, Roles.OPERATOR, Roles.AUDITOR, Roles.SYSTEM);

  private final Report report;
  private final Declaration program;
  private final Map<String, Declaration> reusable = new LinkedHashMap<>();
  private final Set<String> entityNames = new LinkedHashSet<>();
  private final Map<String, EntityPart> entities = new LinkedHashMap<>();
  private final Map<String, ActionPart> actions = new LinkedHashMap<>();
  private final Set<String> retired = new TreeSet<>();

  Outliner(Report report, Declaration program) {
    this.report = report;
    this.program = program;
  }

  Outline outline() {
    program.children("facets").forEach(facet -> reusable.put(facet.name(), facet));
    Map<String, Declaration> modules = new LinkedHashMap<>();
    for (Declaration module : program.children("modules")) {
      modules.put(module.name(), module);
      module.children("entities").forEach(this::enrol);
    }
    for (Declaration module : modules.values()) {
      module.children("entities").stream()
          .filter(entity -> entityNames.contains(entity.token()))
          .forEach(entity -> addEntity(entity, module.name()));
    }
    Constants config = ConstantValues.config(program);
    return new Outline(roles(), config, modules, entities, actions, retired);
  }

  private Set<String> roles() {
    Set<String> roles = new LinkedHashSet<>();
    for (Word role : program.words("roles")) {
      NameRule.checkFree(role, program);
      boolean reserved = role.text().equals(Roles.ANYONE) || role.text().startsWith("docket:");
      if (reserved && !BUILT_IN_ROLES.contains(role.text())) {
        program.fault(role.position(), "The role " + role.quoted() + " is reserved.");
      }
      roles.add(role.text());
    }
    if (program.mentions("roles") && !program.has("roles")) {
      report.markIncomplete(program.token());
    }
    return roles;
  }

  private void enrol(Declaration entity) {
    (entity.flag("retired", false) ? retired : entityNames).add(entity.token());
    limit(entityNames.size(), MAX_ENTITIES, entity, "A program", "entities");
  }

  private void addEntity(Declaration declared, String module) {
    var entity = new EntityPart(declared, module, new LinkedHashMap<>(), new LinkedHashMap<>());
    entities.put(entity.name(), entity);
    List<Declaration> facets = new ArrayList<>(declared.children("facets"));
    if (facets.stream().noneMatch(facet -> facet.name().equals(Outline.IDENTITY))) {
      Declaration misspelt =
          facets.stream().filter(Outliner::meansIdentity).findFirst().orElse(null);
      if (misspelt != null) {
        misspelt.fault(
            misspelt.word().position(), "Only the identity facet has 'create'.", Outline.IDENTITY);
        facets.remove(misspelt);
      }
      facets.add(0, declared.implied(Grammar.FACET, Outline.IDENTITY, misspelt));
    }
    limit(facets.size(), MAX_FACETS, declared, "An entity", "facets");
    var types = new Types(entityNames, module);
    for (Declaration each : facets) {
      FacetPart facet = facet(each);
      entity.facets().put(facet.name(), facet);
      facet.body().children("fields").forEach(field -> addField(entity, facet, field, types));
    }
    entity.facets().values().forEach(facet -> addActions(entity, facet, types));
  }

  private static boolean meansIdentity(Declaration facet) {
    return Spelling.nearest(facet.name(), List.of(Outline.IDENTITY)) != null
        && facet.entries("actions").stream().anyMatch(action -> action.key().equals("create"));
  }

  private FacetPart facet(Declaration declared) {
    Word use = declared.text("use");
    if (use == null) {
      if (!declared.mentions("use")) {
        declared.refuse("goes with 'use'", "with");
      }
      return new FacetPart(declared.name(), declared, Constants.NONE);
    }
    declared.refuse(
        "cannot stand beside 'use'. Declare it in another facet",
        "fields",
        "unique",
        "lifecycle",
        "invariants",
        "actions");
    Declaration template = reusable.get(use.text());
    if (template == null) {
      template = reusable.get(declared.unknown(use, "reusable facet", reusable.keySet()));
    }
    if (template == null) {
      report.markIncomplete(declared.token());
      return new FacetPart(declared.name(), declared, Constants.NONE);
    }
    Declaration body = template.under(declared.token());
    return new FacetPart(declared.name(), body, ConstantValues.params(template, declared));
  }

  private void addField(EntityPart entity, FacetPart facet, Declaration declared, Types types) {
    FieldPart other = entity.fields().get(declared.name());
    if (declared.name().equals("id") || declared.name().equals("version")) {
      declared.fault(
          "The name '" + declared.name() + "' is reserved: every entity has that field.");
    } else if (declared.flag("retired", false)) {
      retired.add(entity.name() + "." + declared.name());
    } else if (other != null) {
      declared.fault(
          "The %s is already declared by %s. An entity's facets share one namespace."
              .formatted(declared, other.facet().token()));
    } else {
      int order = entity.fields().size();
      limit(order + 1, MAX_FIELDS, declared, "An entity", "fields");
      var part =
          new FieldPart(declared, facet, order, types.read(declared), types.members(declared));
      entity.fields().put(declared.name(), part);
    }
  }

  private void addActions(EntityPart entity, FacetPart facet, Types types) {
    Map<String, Declaration> declared = new LinkedHashMap<>();
    Map<String, ActionDeclaration.Kind> standard = new HashMap<>();
    if (facet.name().equals(Outline.IDENTITY)) {
      for (String name : List.of("create", "update", "delete")) {
        declared.put(name, facet.body().implied(Grammar.ACTION, name, null));
        standard.put(name, ActionDeclaration.Kind.valueOf(name.toUpperCase(Locale.ROOT)));
      }
    }
    facet.body().children("actions").forEach(action -> declared.put(action.name(), action));
    for (Declaration action : declared.values()) {
      var kind = standard.getOrDefault(action.name(), ActionDeclaration.Kind.DOMAIN);
      if (action.name().equals("create") && kind == ActionDeclaration.Kind.DOMAIN) {
        action.fault("Only the identity facet has 'create'. Declare it there, or rename it.");
      }
      var inputs = Inputs.outline(action, entity, kind, types);
      actions.put(action.token(), new ActionPart(action, entity, facet, kind, inputs));
      limit(actions.size(), MAX_ACTIONS, action, "A program", "actions");
    }
  }

  private void limit(int count, int most, Declaration at, String owner, String things) {
    if (count > most) {
      throw report.halt(
          at.word().position(), at.token(), owner + " has at most " + most + " " + things + ".");
    }
  }
}
