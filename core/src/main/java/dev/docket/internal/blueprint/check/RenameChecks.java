package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.model.ActionDeclaration.Kind;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.source.SourceNode;
import dev.docket.internal.blueprint.symbol.FieldTypeReader;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.EntitySymbol;
import dev.docket.internal.blueprint.symbol.SymbolTable.FieldSymbol;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Checks that each former name is valid, and that nothing else claims it. */
final class RenameChecks {
  private RenameChecks() {}

  static void run(CompiledProgram program) {
    SymbolTable symbols = program.symbols();
    checkSiblings(symbols.modules().values());
    checkSiblings(program.declared().children("facets"));
    symbols.modules().values().forEach(module -> checkRoutes(module.children("inbound")));
    program.declared().walk(RenameChecks::checkChoices);
    Set<String> entityNames = new HashSet<>();
    for (EntitySymbol entity : symbols.entities().values()) {
      check(
          entity.declared(),
          entity.module(),
          name -> entityNames.add(name) && !name.equals(entity.name()));
      checkFields(entity, symbols);
      checkFacets(entity.declared().children("facets"));
    }
    Set<String> actionNames = new HashSet<>();
    for (ActionSymbol action : symbols.actions().values()) {
      if (action.kind() != Kind.DOMAIN) {
        action.declared().forbid("does not apply to a standard action", "renamedFrom");
        continue;
      }
      check(
          action.declared(),
          action.facet().name(),
          localName -> {
            String name = action.entity().name() + "." + localName;
            ActionSymbol holder = symbols.actions().get(name);
            return actionNames.add(name)
                && !name.equals(action.name())
                && (holder == null || holder.kind() == Kind.DOMAIN);
          });
    }
  }

  /** A route shares its former name's messages, so that name cannot go to another route. */
  private static void checkRoutes(List<Declaration> routes) {
    checkSiblings(routes);
    for (Declaration route : routes) {
      SourceString former = route.text("renamedFrom");
      if (former != null
          && routes.stream()
              .anyMatch(other -> other != route && other.name().equals(former.text()))) {
        reportTaken(route, former);
      }
    }
  }

  private static void checkFacets(List<Declaration> facets) {
    for (Declaration facet : facets) {
      if (facet.name().equals(SymbolTable.IDENTITY)) {
        facet.forbid("does not apply to the identity facet", "renamedFrom");
      } else if (SymbolTable.IDENTITY.equals(facet.string("renamedFrom"))) {
        reportTaken(facet, requireNonNull(facet.text("renamedFrom")));
      }
    }
    checkSiblings(facets);
  }

  private static void checkSiblings(Collection<Declaration> siblings) {
    Set<String> taken = new HashSet<>();
    for (Declaration declared : siblings) {
      SourceString former = declared.text("renamedFrom");
      if (former != null) {
        NameRule.SEGMENT.check(former, declared);
        if (!taken.add(former.text()) || former.text().equals(declared.name())) {
          reportTaken(declared, former);
        }
      }
    }
  }

  private static void checkChoices(Declaration declared) {
    if (!declared.has("renamedChoices")
        || !"enum".equals(declared.string("type"))
        || !(new FieldTypeReader(Set.of(), "", (ref, entity) -> null).read(declared)
            instanceof FieldType.Choice type)) {
      return;
    }
    for (SourceNode.Entry entry : declared.entries("renamedChoices")) {
      SourceString name = SourceString.of(entry.value());
      if (name == null) {
        continue;
      }
      if (name.text().equals(entry.key())) {
        declared.error(name.position(), "The choice " + name.quoted() + " is renamed to itself.");
      } else if (!type.choices().contains(type.renamedTo(entry.key()))) {
        declared.error(
            name.position(),
            "'renamedChoices' maps each old choice to a new one, and %s is not among the choices."
                .formatted(name.quoted()),
            Spelling.nearest(name.text(), type.choices()));
      }
    }
  }

  private static void checkFields(EntitySymbol entity, SymbolTable symbols) {
    Set<String> taken = new HashSet<>(SymbolTable.BUILT_IN_FIELDS);
    for (FieldSymbol field : entity.fields().values()) {
      Declaration declared = field.declared();
      SourceString former = declared.text("renamedFrom");
      if (former != null) {
        NameRule.IDENTIFIER.check(former, declared);
        if (!taken.add(former.text()) || former.text().equals(field.name())) {
          reportTaken(declared, former);
        }
      }
      if (symbols.retired().contains(entity.name() + "." + field.name())) {
        declared.error("Another facet retires the " + declared + ".");
      }
    }
  }

  /** Checks a former name of two segments, the first of which defaults to the prefix. */
  private static void check(Declaration declared, String prefix, Predicate<String> claim) {
    SourceString former = declared.text("renamedFrom");
    if (former == null) {
      return;
    }
    String name = former.qualifiedBy(prefix).text();
    for (String segment : name.split("\\.", 2)) {
      NameRule.SEGMENT.check(former.withText(segment), declared);
    }
    if (!claim.test(name)) {
      reportTaken(declared, former);
    }
  }

  private static void reportTaken(Declaration declared, SourceString former) {
    declared.error(
        former.position(),
        "'renamedFrom' takes a former name that nothing else claims, and %s is taken."
            .formatted(former.quoted()));
  }
}
