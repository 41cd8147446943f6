package dev.docket.link;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.link.Outline.ActionPart;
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
final class ActionNames {
  private final Map<String, ActionPart> actions;
  private final Map<String, List<ActionPart>> byLastStep;

  ActionNames(Outline outline) {
    actions = outline.actions();
    byLastStep =
        actions.values().stream()
            .collect(Collectors.groupingBy(action -> action.declared().name()));
  }

  /**
   * Returns the action, or reports an error and returns null.
   *
   * @param here the entity that the name is written in, or the module if there is none
   */
  @Nullable ActionPart resolve(Word name, Declaration in, String here) {
    ActionPart exact = actions.get(name.text());
    if (exact != null) {
      return exact;
    }
    String lastStep = name.text().substring(name.text().lastIndexOf('.') + 1);
    List<ActionPart> matches =
        byLastStep.getOrDefault(lastStep, List.of()).stream()
            .filter(action -> shortNames(action, here).contains(name.text()))
            .toList();
    List<ActionPart> aliased =
        matches.stream().filter(action -> isAlias(name.text(), action)).toList();
    if (matches.size() == 1 || !aliased.isEmpty()) {
      return (aliased.isEmpty() ? matches : aliased).get(0);
    }
    if (matches.isEmpty()) {
      in.unknown(name, "action", spellings(name.text(), here));
    } else {
      String both = matches.stream().map(ActionPart::name).collect(Collectors.joining(" or "));
      in.fault(name.position(), "The action " + name.quoted() + " is ambiguous: " + both + ".");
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

  private static boolean isAlias(String name, ActionPart action) {
    return action.kind() != ActionDeclaration.Kind.DOMAIN
        && name.equals(action.entity().name() + "." + action.declared().name());
  }

  private static List<String> shortNames(ActionPart action, String here) {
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
