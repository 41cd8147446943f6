package dev.docket.internal.blueprint.symbol;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Resolves an action's name, which may omit the module, entity or facet where the context makes it
 * unambiguous.
 */
public final class ActionNameResolver {
  private final Map<String, ActionSymbol> actions;
  private final Map<String, List<ActionSymbol>> byLastStep;

  public ActionNameResolver(SymbolTable symbols) {
    actions = symbols.actions();
    byLastStep =
        actions.values().stream()
            .collect(Collectors.groupingBy(action -> action.declared().name()));
  }

  /**
   * Returns the action, or reports an error and returns null.
   *
   * @param here the entity that the name is written in, or the module if there is none
   */
  public @Nullable ActionSymbol resolve(SourceString name, Declaration in, String here) {
    ActionSymbol exact = actions.get(name.text());
    if (exact != null) {
      return exact;
    }
    String lastStep = name.text().substring(name.text().lastIndexOf('.') + 1);
    List<ActionSymbol> matches =
        byLastStep.getOrDefault(lastStep, List.of()).stream()
            .filter(action -> shortNames(action, here).contains(name.text()))
            .toList();
    List<ActionSymbol> aliased =
        matches.stream().filter(action -> isAlias(name.text(), action)).toList();
    if (matches.size() == 1 || !aliased.isEmpty()) {
      return (aliased.isEmpty() ? matches : aliased).get(0);
    }
    if (matches.isEmpty()) {
      in.reportUnknown(name, "action", spellings(name.text(), here));
    } else {
      String both = matches.stream().map(ActionSymbol::name).collect(Collectors.joining(" or "));
      in.error(name.position(), "The action " + name.quoted() + " is ambiguous: " + both + ".");
    }
    return null;
  }

  /** The candidates for a spelling suggestion: full names, unless only a short name is close. */
  private Collection<String> spellings(String written, String here) {
    List<String> shortened =
        actions.values().stream().flatMap(action -> shortNames(action, here).stream()).toList();
    boolean shortIsNearer =
        Spelling.nearest(written, actions.keySet()) == null
            && Spelling.nearest(written, shortened) != null;
    return shortIsNearer ? shortened : actions.keySet();
  }

  private static boolean isAlias(String name, ActionSymbol action) {
    return action.kind() != ActionDeclaration.Kind.DOMAIN
        && name.equals(action.entity().name() + "." + action.declared().name());
  }

  private static List<String> shortNames(ActionSymbol action, String here) {
    String bare = action.declared().name();
    String inFacet = action.facet().name() + "." + bare;
    String entity = action.entity().declared().name();
    List<String> names = new ArrayList<>(List.of(action.entity().name() + "." + bare));
    if ((here + ".").startsWith(action.entity().module() + ".")) {
      names.addAll(List.of(entity + "." + inFacet, entity + "." + bare));
    }
    if (here.equals(action.entity().name())) {
      names.addAll(List.of(inFacet, bare));
    }
    return names;
  }
}
