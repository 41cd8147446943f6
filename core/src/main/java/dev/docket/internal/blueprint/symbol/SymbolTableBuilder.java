package dev.docket.internal.blueprint.symbol;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.grammar.LinkDiagnostics;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.Constants;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FacetSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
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
 * Builds a program's {@link SymbolTable}. It expands reusable facets, merges the fields of each
 * entity's facets, and adds the standard actions.
 */
public final class SymbolTableBuilder {
  static final int MAX_ENTITIES = 500;
  public static final int MAX_FIELDS = 200;
  static final int MAX_FACETS = 50;
  static final int MAX_ACTIONS = 10_000;

  private final LinkDiagnostics diagnostics;
  private final Declaration program;
  private final Map<String, Declaration> reusable = new LinkedHashMap<>();
  private final Set<String> entityNames = new LinkedHashSet<>();
  private final Map<String, EntitySymbol> entities = new LinkedHashMap<>();
  private final Map<String, ActionSymbol> actions = new LinkedHashMap<>();
  private final Set<String> retired = new TreeSet<>();
  private final PersonalMarkReader personal = new PersonalMarkReader();

  public SymbolTableBuilder(LinkDiagnostics diagnostics, Declaration program) {
    this.diagnostics = diagnostics;
    this.program = program;
  }

  public SymbolTable build() {
    program.children("facets").forEach(facet -> reusable.put(facet.name(), facet));
    Map<String, Declaration> modules = new LinkedHashMap<>();
    for (Declaration module : program.children("modules")) {
      modules.put(module.name(), module);
      module.children("entities").forEach(this::registerEntity);
    }
    for (Declaration module : modules.values()) {
      module.children("entities").stream()
          .filter(entity -> entityNames.contains(entity.token()))
          .forEach(entity -> addEntity(entity, module.name()));
    }
    entities.values().stream().filter(personal::canBeSubject).forEach(this::addErase);
    Constants config = ConstantReader.config(program);
    Set<String> roles = new LinkedHashSet<>();
    program.strings("roles").forEach(role -> roles.add(role.text()));
    if (program.mentions("roles") && !program.has("roles")) {
      diagnostics.markIncomplete(program.token());
    }
    return new SymbolTable(roles, config, modules, entities, actions, retired, personal.declared());
  }

  private void registerEntity(Declaration entity) {
    (entity.flag("retired", false) ? retired : entityNames).add(entity.token());
    checkLimit(entityNames.size(), MAX_ENTITIES, entity, "A program", "entities");
  }

  private void addEntity(Declaration declared, String module) {
    var entity = new EntitySymbol(declared, module, new LinkedHashMap<>(), new LinkedHashMap<>());
    entities.put(entity.name(), entity);
    List<Declaration> facets = new ArrayList<>(declared.children("facets"));
    if (facets.stream().noneMatch(facet -> facet.name().equals(SymbolTable.IDENTITY))) {
      Declaration misspelt =
          facets.stream().filter(SymbolTableBuilder::isMisspeltIdentity).findFirst().orElse(null);
      if (misspelt != null) {
        misspelt.error(
            misspelt.nameInSource().position(),
            "Only the identity facet has 'create'.",
            SymbolTable.IDENTITY);
        facets.remove(misspelt);
      }
      facets.add(0, declared.implied(Grammar.FACET, SymbolTable.IDENTITY, misspelt));
    }
    checkLimit(facets.size(), MAX_FACETS, declared, "An entity", "facets");
    var types = new FieldTypeReader(entityNames, module);
    List<Declaration> fields = new ArrayList<>();
    for (Declaration each : facets) {
      FacetSymbol facet = facet(each);
      entity.facets().put(facet.name(), facet);
      for (Declaration field : facet.body().children("fields")) {
        addField(entity, facet, field, types);
        fields.add(field);
      }
    }
    personal.readFields(entity);
    fields.stream()
        .filter(field -> field.flag("retired", false))
        .forEach(field -> personal.readRetired(entity, field));
    entity.facets().values().forEach(facet -> addActions(entity, facet, types));
    Declaration imports = declared.onlyChild("import");
    if (imports != null) {
      addImport(entity, imports, ActionDeclaration.IMPORT, ActionDeclaration.Kind.CREATE);
      addImport(entity, imports, ActionDeclaration.IMPORT_REFS, ActionDeclaration.Kind.UPDATE);
    }
  }

  private static boolean isMisspeltIdentity(Declaration facet) {
    return Spelling.nearest(facet.name(), List.of(SymbolTable.IDENTITY)) != null
        && facet.entries("actions").stream().anyMatch(action -> action.key().equals("create"));
  }

  private FacetSymbol facet(Declaration declared) {
    SourceString use = declared.text("use");
    if (use == null) {
      if (!declared.mentions("use")) {
        declared.forbid("goes with 'use'", "with");
      }
      return new FacetSymbol(declared.name(), declared, Constants.NONE);
    }
    declared.forbid(
        "cannot stand beside 'use'. Declare it in another facet",
        "fields",
        "unique",
        "lifecycle",
        "invariants",
        "actions");
    Declaration template = reusable.get(use.text());
    if (template == null) {
      template = reusable.get(declared.reportUnknown(use, "reusable facet", reusable.keySet()));
    }
    if (template == null) {
      diagnostics.markIncomplete(declared.token());
      return new FacetSymbol(declared.name(), declared, Constants.NONE);
    }
    Declaration body = template.withToken(declared.token());
    return new FacetSymbol(declared.name(), body, ConstantReader.params(template, declared));
  }

  private void addField(
      EntitySymbol entity, FacetSymbol facet, Declaration declared, FieldTypeReader types) {
    FieldSymbol other = entity.fields().get(declared.name());
    if (SymbolTable.BUILT_IN_FIELDS.contains(declared.name())) {
      declared.error(
          "The name '" + declared.name() + "' is reserved: every entity has that field.");
    } else if (declared.flag("retired", false)) {
      retired.add(entity.name() + "." + declared.name());
    } else if (other != null) {
      declared.error(
          "The %s is already declared by %s. An entity's facets share one namespace."
              .formatted(declared, other.facet().token()));
    } else {
      int order = entity.fields().size();
      checkLimit(order + 1, MAX_FIELDS, declared, "An entity", "fields");
      var field =
          new FieldSymbol(
              declared, facet, order, types.read(declared), types.memberEntity(declared));
      entity.fields().put(declared.name(), field);
    }
  }

  private void addActions(EntitySymbol entity, FacetSymbol facet, FieldTypeReader types) {
    Map<String, Declaration> declared = new LinkedHashMap<>();
    Map<String, ActionDeclaration.Kind> standard = new HashMap<>();
    if (facet.name().equals(SymbolTable.IDENTITY)) {
      for (String name : List.of("create", "update", "delete")) {
        declared.put(name, facet.body().implied(Grammar.ACTION, name, null));
        standard.put(name, ActionDeclaration.Kind.valueOf(name.toUpperCase(Locale.ROOT)));
      }
    }
    facet.body().children("actions").forEach(action -> declared.put(action.name(), action));
    for (Declaration action : declared.values()) {
      var kind = standard.getOrDefault(action.name(), ActionDeclaration.Kind.DOMAIN);
      if (action.name().equals("create") && kind == ActionDeclaration.Kind.DOMAIN) {
        action.error("Only the identity facet has 'create'. Declare it there, or rename it.");
      }
      var inputs = InputResolver.resolve(action, entity, kind, types);
      var symbol = new ActionSymbol(action, entity, facet, kind, inputs);
      actions.put(action.token(), symbol);
      personal.readAction(symbol);
      checkLimit(actions.size(), MAX_ACTIONS, action, "A program", "actions");
    }
  }

  private void addImport(
      EntitySymbol entity, Declaration declared, String name, ActionDeclaration.Kind kind) {
    var inputs = InputResolver.imported(entity, kind);
    if (inputs.isEmpty() && kind == ActionDeclaration.Kind.UPDATE) {
      return;
    }
    FacetSymbol identity = requireNonNull(entity.facets().get(SymbolTable.IDENTITY));
    Declaration implied = identity.body().implied(Grammar.ACTION, name, null);
    if (actions.put(implied.token(), new ActionSymbol(implied, entity, identity, kind, inputs))
        != null) {
      declared.error("'import' adds the action " + implied.token() + ". Rename the one declared.");
    }
    checkLimit(actions.size(), MAX_ACTIONS, declared, "A program", "actions");
  }

  /** On any other entity, {@code erase} is a name like any other. */
  private void addErase(EntitySymbol entity) {
    FacetSymbol identity = requireNonNull(entity.facets().get(SymbolTable.IDENTITY));
    Declaration implied = identity.body().implied(Grammar.ACTION, "erase", null);
    ActionSymbol declared = actions.get(implied.token());
    actions.put(
        implied.token(),
        new ActionSymbol(
            declared == null ? implied : declared.declared(),
            entity,
            identity,
            ActionDeclaration.Kind.ERASE,
            declared == null ? Map.of() : declared.inputs()));
  }

  private void checkLimit(int count, int most, Declaration at, String owner, String things) {
    if (diagnostics.exceeds(count, most)) {
      String message = owner + " has at most " + most + " " + things + ".";
      throw diagnostics.limitExceeded(at.nameInSource().position(), at.token(), message);
    }
  }
}
