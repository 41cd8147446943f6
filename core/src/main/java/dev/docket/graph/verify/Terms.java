package dev.docket.graph.verify;

import dev.docket.graph.ControlSelector;
import dev.docket.graph.GraphNode;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Loop;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.Join;
import dev.docket.graph.WorkerDescriptor;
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
final class Terms {
  private static final Set<String> PAR_FAILURES = Set.of("quorum_unreachable", "no_satisfier");

  private record Test(Term term, BitSet labels, long count) {}

  private final Outline outline;
  private final List<Term> byId = new ArrayList<>();
  private final Map<ControlSelector, Term> bySelector = new HashMap<>();
  private final Map<Term, Term> counted = new HashMap<>();
  private final Map<Test, Condition> tests = new HashMap<>();

  Terms(Outline outline) {
    this.outline = outline;
  }

  Term get(int id) {
    return byId.get(id);
  }

  /** Null if the selector is illegal. */
  @Nullable Term of(ControlSelector selector) {
    Term term = bySelector.get(selector);
    Site site = outline.find(selector.name());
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
  Term counted(Term term) {
    return counted.computeIfAbsent(term, unseen -> add(term.node, term.source, term.labels, term));
  }

  Condition shows(Term term, BitSet labels, long count) {
    return tests.computeIfAbsent(
        new Test(term, labels, count), unseen -> Condition.shows(term, labels, count));
  }

  Condition showsAnyLabel(Term term) {
    return shows(term, Bits.upTo(term.labels.size()), 1);
  }

  Condition showsParFailure(Term term) {
    return shows(term, term.indexesOf(PAR_FAILURES), 1);
  }

  Condition showsParSuccess(Term term) {
    return shows(term, Bits.minus(Bits.upTo(term.labels.size()), term.indexesOf(PAR_FAILURES)), 1);
  }

  private Term add(
      Site site, ControlSelector.Source source, List<String> labels, @Nullable Term perItem) {
    var term = new Term(byId.size(), site, source, labels, perItem);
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
