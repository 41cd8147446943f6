package dev.docket.internal.admission.verifier.cases;

import static java.util.Objects.requireNonNull;

import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.Join;
import dev.docket.internal.admission.verifier.support.NodeSite;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The conditions, recorded by the flow pass so far, on which each node is entered and each par
 * succeeds or fails. Cases that are enumerated later must agree with them.
 */
public final class ControlConditions {
  /** The conditions under which a par shows its label of success, and of failure. */
  record ParOutcome(Condition success, Condition failure) {}

  /**
   * The condition on which an item of a map reaches a node.
   *
   * @param optional whether the node may not have run even then
   */
  record Reachability(Condition condition, boolean optional) {}

  private final Map<NodeSite, Condition> entries = new HashMap<>();
  private final Map<NodeSite, ParOutcome> outcomes = new HashMap<>();

  /** How many branches must complete for a par to be over. */
  public static long branchesNeeded(Par par) {
    if (par.join() instanceof Join.Quorum quorum) {
      return quorum.count();
    }
    return par.join() instanceof Join.All ? par.children().size() : 1;
  }

  /** Records the condition on which control passes from a node's parent to the node. */
  public void recordEntry(NodeSite site, Condition when) {
    entries.put(site, when);
  }

  public void recordOutcome(NodeSite par, Condition success, Condition failure) {
    outcomes.put(par, new ParOutcome(success, failure));
  }

  @Nullable ParOutcome outcomeOf(NodeSite par) {
    return outcomes.get(par);
  }

  Reachability reachability(NodeSite node, NodeSite map) {
    List<Condition> steps = new ArrayList<>();
    boolean optional = false;
    for (NodeSite at = node; !at.equals(map); at = requireNonNull(at.parent)) {
      // Only a dead alternative and what lies below it are never entered.
      steps.add(entries.getOrDefault(at, Condition.NEVER));
      optional |= !at.equals(node) && maySkipChildren(at.node);
    }
    return new Reachability(Condition.all(steps), optional);
  }

  private static boolean maySkipChildren(GraphNode node) {
    return node instanceof MapOver
        || (node instanceof Par par && branchesNeeded(par) < par.children().size());
  }
}
