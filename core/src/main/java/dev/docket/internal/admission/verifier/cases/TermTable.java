package dev.docket.internal.admission.verifier.cases;

import dev.docket.graph.ControlSelector;
import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Loop;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.Join;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.internal.admission.verifier.support.NodeIndex;
import dev.docket.internal.admission.verifier.support.NodeSite;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which selectors are valid, and interns one term for each selector and one condition for
 * each test of a term.
 */
public final class TermTable {
  private static final Set<String> PAR_FAILURES = Set.of("quorum_unreachable", "no_satisfier");

  private record Test(SelectorTerm term, BitSet labels, long count) {}

  private final NodeIndex nodeIndex;
  private final List<SelectorTerm> byId = new ArrayList<>();
  private final Map<ControlSelector, SelectorTerm> bySelector = new HashMap<>();
  private final Map<SelectorTerm, SelectorTerm> counted = new HashMap<>();
  private final Map<Test, Condition> tests = new HashMap<>();

  public TermTable(NodeIndex nodeIndex) {
    this.nodeIndex = nodeIndex;
  }

  SelectorTerm get(int id) {
    return byId.get(id);
  }

  /** Null if the selector is illegal. */
  public @Nullable SelectorTerm of(ControlSelector selector) {
    SelectorTerm term = bySelector.get(selector);
    NodeSite site = nodeIndex.find(selector.name());
    if (term == null && site != null) {
      List<String> labels = labelsOf(site.node, selector).stream().sorted().toList();
      if (!labels.isEmpty()) {
        term = add(site, selector.source(), labels, null);
        bySelector.put(selector, term);
      }
    }
    return term;
  }

  /** The same term, counted over the items of the innermost map around its node. */
  public SelectorTerm counted(SelectorTerm term) {
    return counted.computeIfAbsent(term, unseen -> add(term.node, term.source, term.labels, term));
  }

  public Condition shows(SelectorTerm term, BitSet labels, long count) {
    return tests.computeIfAbsent(
        new Test(term, labels, count), unseen -> Condition.shows(term, labels, count));
  }

  Condition showsAnyLabel(SelectorTerm term) {
    return shows(term, BitSets.allBelow(term.labels.size()), 1);
  }

  Condition showsParFailure(SelectorTerm term) {
    return shows(term, term.indexesOf(PAR_FAILURES), 1);
  }

  Condition showsParSuccess(SelectorTerm term) {
    return shows(
        term,
        BitSets.difference(BitSets.allBelow(term.labels.size()), term.indexesOf(PAR_FAILURES)),
        1);
  }

  private SelectorTerm add(
      NodeSite site,
      ControlSelector.Source source,
      List<String> labels,
      @Nullable SelectorTerm perItem) {
    var term = new SelectorTerm(byId.size(), site, source, labels, perItem);
    byId.add(term);
    return term;
  }

  private static Collection<String> labelsOf(GraphNode node, ControlSelector selector) {
    String field = selector.field();
    if (field == null) {
      boolean error = selector.source() == ControlSelector.Source.ERROR;
      return error && node instanceof Executable ? WorkerDescriptor.ERRORS : List.of();
    }
    return switch (selector.source()) {
      case ERROR -> List.of();
      case GROUP -> endingsOf(node, field);
      case SIGNAL ->
          node instanceof Executable executable && executable.verifier() != null
              ? executable.verifier().signals().getOrDefault(field, Collections.emptySortedSet())
              : List.of();
    };
  }

  private static List<String> endingsOf(GraphNode node, String field) {
    boolean race = node instanceof Par par && par.join() instanceof Join.First;
    return switch (field) {
      case "terminated" -> node instanceof Loop ? List.of("converged", "exhausted") : List.of();
      case "overflow" -> node instanceof MapOver ? List.of("ok", "overflow") : List.of();
      case "joined" ->
          node instanceof Par && !race ? List.of("reached", "quorum_unreachable") : List.of();
      case "raced" -> race ? List.of("satisfied", "no_satisfier") : List.of();
      default -> List.of();
    };
  }
}
