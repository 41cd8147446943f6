package dev.docket.internal.admission.verifier.cases;

import static dev.docket.graph.Diagnostic.Code.CEILING_EXCEEDED;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Par;
import dev.docket.internal.admission.verifier.support.DiagnosticReport;
import dev.docket.internal.admission.verifier.support.NodeSite;
import dev.docket.internal.admission.verifier.support.VerifierBudget;
import dev.docket.internal.support.LruMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Enumerates the cases needed to decide a condition. A case is one combination of outcomes of the
 * nodes that the condition depends on.
 */
public final class CaseEnumerator {
  static final int MAX_CASES = 65_536;

  /**
   * The cases of one map item still include duplicates and contradictions, so their limit is
   * higher.
   */
  private static final int MAX_ITEM_CASES = 4 * MAX_CASES;

  /**
   * Bounds the memory for one condition, since a node that few items reach adds a layer but few
   * cases.
   */
  private static final int MAX_ROWS_IN_ALL_LAYERS = 1 << 21;

  private static final int MAX_CACHED_TABLES = 4;

  /**
   * The cases enumerated for one condition.
   *
   * @param legal those that contradict no join
   */
  public record LegalCases(CaseTable cases, BitSet legal, RelevantNodes relevant) {
    /** The legal cases in which the condition holds. */
    public BitSet where(Condition condition) {
      return BitSets.intersection(cases.where(condition), legal);
    }

    public boolean allows(Condition condition) {
      return cases.where(condition).intersects(legal);
    }
  }

  private final TermTable terms;
  private final ControlConditions control;
  private final DiagnosticReport report;
  private final VerifierBudget budget;
  private final Map<BitSet, Optional<LegalCases>> recent = new LruMap<>(MAX_CACHED_TABLES);
  private int rowsInAllLayers;

  public CaseEnumerator(
      TermTable terms, ControlConditions control, DiagnosticReport report, VerifierBudget budget) {
    this.terms = terms;
    this.control = control;
    this.report = report;
    this.budget = budget;
  }

  /**
   * Enumerates the cases for a condition. If there are too many, reports an error at the path and
   * returns empty.
   */
  public Optional<LegalCases> enumerate(Condition condition, DiagnosticPath path) {
    Optional<LegalCases> legalCases = recent.computeIfAbsent(condition.terms, this::build);
    if (legalCases.isEmpty()) {
      report.add(
          CEILING_EXCEEDED,
          path,
          "the guards here have more than " + MAX_CASES + " combinations of outcomes");
    }
    return legalCases;
  }

  /** The completion condition itself, or {@code NEVER} if it is known not to hold in any case. */
  public Condition testCompletion(Condition completion, DiagnosticPath path) {
    boolean possible =
        completion.terms.isEmpty()
            || enumerate(completion, path)
                .map(legalCases -> legalCases.allows(completion))
                .orElse(true);
    return possible ? completion : Condition.NEVER;
  }

  /** For each relevant executable and par, by id, the cases in which it failed. */
  public Map<Integer, BitSet> failures(LegalCases legalCases) {
    Map<Integer, BitSet> failures = new HashMap<>();
    BiConsumer<NodeSite, List<SelectorTerm>> collect =
        (site, mentioned) -> {
          if (site.node instanceof Executable || site.node instanceof Par) {
            failures.merge(site.id(), legalCases.where(failing(mentioned)), BitSets::union);
          }
        };
    legalCases.relevant().nodes.forEach(collect);
    for (RelevantNodes item : legalCases.relevant().maps.values()) {
      item.nodes.forEach(
          (site, mentioned) -> collect.accept(site, countedTerms(item, site, mentioned)));
    }
    return failures;
  }

  private Condition failing(List<SelectorTerm> mentioned) {
    List<Condition> signs = new ArrayList<>();
    List<Condition> signals = new ArrayList<>();
    for (SelectorTerm term : mentioned) {
      switch (term.source) {
        case ERROR -> signs.add(terms.showsAnyLabel(term));
        case GROUP -> signs.add(terms.showsParFailure(term));
        case SIGNAL -> signals.add(terms.showsAnyLabel(term));
      }
    }
    if (!signals.isEmpty()) {
      signs.add(Condition.not(Condition.any(signals)));
    }
    return Condition.any(signs);
  }

  /** Empty for a node inside a nested map, which is not counted over this map's items. */
  private List<SelectorTerm> countedTerms(
      RelevantNodes item, NodeSite site, List<SelectorTerm> mentioned) {
    return Objects.equals(item.map, site.map)
        ? mentioned.stream().map(terms::counted).toList()
        : List.of();
  }

  private Optional<LegalCases> build(BitSet named) {
    rowsInAllLayers = 0;
    RelevantNodes relevant = RelevantNodes.of(named, terms, control, budget);
    CaseTable cases = relevant == null ? null : extend(new CaseTable(budget), relevant, MAX_CASES);
    return relevant == null || cases == null
        ? Optional.empty()
        : Optional.of(new LegalCases(cases, legal(cases, relevant), relevant));
  }

  private @Nullable CaseTable extend(CaseTable start, RelevantNodes relevant, int maxCases) {
    CaseTable cases = start;
    for (NodeSite site : relevant.inFinishingOrder()) {
      List<SelectorTerm> mentioned = relevant.nodes.get(site);
      if (mentioned != null) {
        cases =
            cases.extend(nodeLayer(cases, mentioned, relevant.reaches.get(site)), ids(mentioned));
      }
      RelevantNodes item = relevant.maps.get(site);
      if (item != null && cases.size() <= maxCases) {
        cases = extendByMap(cases, site, item, maxCases);
      }
      if (cases == null || cases.size() > maxCases) {
        return null;
      }
      rowsInAllLayers += cases.size();
      if (rowsInAllLayers > MAX_ROWS_IN_ALL_LAYERS) {
        throw new VerifierBudget.Exhausted("the guards over a map's items mention too many nodes");
      }
    }
    return cases;
  }

  private static NodeLayer nodeLayer(
      CaseTable earlier,
      List<SelectorTerm> mentioned,
      ControlConditions.@Nullable Reachability reach) {
    if (reach != null && earlier.assignsAllTermsOf(reach.condition())) {
      return new NodeLayer(
          mentioned, earlier.size(), earlier.where(reach.condition()), reach.optional());
    }
    // If reaching the node depends on a count over its own map, it may or may not have run.
    return new NodeLayer(
        mentioned, earlier.size(), BitSets.allBelow(earlier.size()), reach != null);
  }

  private @Nullable CaseTable extendByMap(
      CaseTable earlier, NodeSite map, RelevantNodes item, int maxCases) {
    CaseTable items = extend(earlier, item, MAX_ITEM_CASES);
    MapLayer layer =
        items == null ? null : MapLayer.over(map, earlier, items, legal(items, item), maxCases);
    if (layer == null) {
      return null;
    }
    List<SelectorTerm> counted = new ArrayList<>();
    item.nodes.forEach((site, mentioned) -> counted.addAll(countedTerms(item, site, mentioned)));
    CaseTable extended = earlier.extend(layer, ids(counted));
    budget.chargeSteps(4L * extended.size());
    return extended;
  }

  /** The cases in which each relevant par has an outcome that its branches' outcomes allow. */
  private BitSet legal(CaseTable cases, RelevantNodes relevant) {
    BitSet legal = BitSets.allBelow(cases.size());
    BiConsumer<Condition, Condition> requireImplies =
        (shown, cause) -> legal.andNot(BitSets.difference(cases.where(shown), cases.where(cause)));
    relevant.nodes.forEach(
        (site, mentioned) -> {
          ControlConditions.ParOutcome outcome = control.outcomeOf(site);
          if (outcome != null
              && cases.assignsAllTermsOf(outcome.success())
              && cases.assignsAllTermsOf(outcome.failure())) {
            requireImplies.accept(terms.showsParSuccess(mentioned.get(0)), outcome.success());
            requireImplies.accept(terms.showsParFailure(mentioned.get(0)), outcome.failure());
          }
        });
    return legal;
  }

  private static BitSet ids(List<SelectorTerm> terms) {
    var ids = new BitSet();
    terms.forEach(term -> ids.set(term.id));
    return ids;
  }
}
