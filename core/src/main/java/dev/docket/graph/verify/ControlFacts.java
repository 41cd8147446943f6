package dev.docket.graph.verify;

import static java.util.Objects.requireNonNull;

import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.Join;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The conditions, recorded by the flow pass so far, on which each node is entered and each par
 * succeeds or fails. Cases that are enumerated later must agree with them.
 */
final class ControlFacts {
  /** The conditions under which a par shows its label of success, and of failure. */
  record Ending(Condition success, Condition failure) {}

  /**
   * The condition on which an item of a map reaches a node.
   *
   * @param optional whether the node may not have run even then
   */
  record Reach(Condition condition, boolean optional) {}

  private final Map<Site, Condition> entries = new HashMap<>();
  private final Map<Site, Ending> endings = new HashMap<>();

  /** How many branches must complete for a par to be over. */
  static long branchesNeeded(Par par) {
    if (par.join() instanceof Join.Quorum quorum) {
      return quorum.count();
    }
    return par.join() instanceof Join.All ? par.children().size() : 1;
  }

  /** Records the condition on which control passes from a node's parent to the node. */
  void entered(Site site, Condition when) {
    entries.put(site, when);
  }

  void ended(Site par, Ending ending) {
    endings.put(par, ending);
  }

  @Nullable Ending endingOf(Site par) {
    return endings.get(par);
  }

  Reach reach(Site node, Site map) {
    List<Condition> steps = new ArrayList<>();
    boolean optional = false;
    for (Site at = node; !at.equals(map); at = requireNonNull(at.parent)) {
      // Only a dead alternative and what lies below it are never entered.
      steps.add(entries.getOrDefault(at, Condition.NEVER));
      optional |= !at.equals(node) && maySkipChildren(at.node);
    }
    return new Reach(Condition.all(steps), optional);
  }

  private static boolean maySkipChildren(GraphNode node) {
    return node instanceof MapOver
        || (node instanceof Par par && branchesNeeded(par) < par.children().size());
  }
}
