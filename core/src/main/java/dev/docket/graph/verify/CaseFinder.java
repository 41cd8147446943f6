package dev.docket.graph.verify;

import static dev.docket.graph.Diagnostic.Code.CEILING_EXCEEDED;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Par;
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
final class CaseFinder {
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

  private static final int MAX_REMEMBERED_QUESTIONS = 4;

  /**
   * The cases enumerated for one condition.
   *
   * @param legal those that contradict no join
   */
  record Listing(Cases cases, BitSet legal, Mentions mentions) {
    /** The legal cases in which the condition holds. */
    BitSet where(Condition condition) {
      return Bits.common(cases.where(condition), legal);
    }

    boolean allows(Condition condition) {
      return cases.where(condition).intersects(legal);
    }
  }

  private final Terms terms;
  private final ControlFacts control;
  private final Report report;
  private final Budget budget;
  private final Map<BitSet, Optional<Listing>> recent =
      new RecentlyUsed<>(MAX_REMEMBERED_QUESTIONS);
  private int rowsOfThisQuestion;

  CaseFinder(Terms terms, ControlFacts control, Report report, Budget budget) {
    this.terms = terms;
    this.control = control;
    this.report = report;
    this.budget = budget;
  }

  /**
   * Enumerates the cases for a condition. If there are too many, reports an error at the path and
   * returns empty.
   */
  Optional<Listing> list(Condition question, DiagnosticPath path) {
    Optional<Listing> listing = recent.computeIfAbsent(question.terms, this::build);
    if (listing.isEmpty()) {
      report.add(
          CEILING_EXCEEDED,
          path,
          "the guards here have more than " + MAX_CASES + " combinations of outcomes");
    }
    return listing;
  }

  /** The completion condition itself, or {@code NEVER} if it is known not to hold in any case. */
  Condition testCompletion(Condition completion, DiagnosticPath path) {
    boolean possible =
        completion.terms.isEmpty()
            || list(completion, path).map(listing -> listing.allows(completion)).orElse(true);
    return possible ? completion : Condition.NEVER;
  }

  /** For each relevant executable and par, by id, the cases in which it failed. */
  Map<Integer, BitSet> failures(Listing listing) {
    Map<Integer, BitSet> failures = new HashMap<>();
    BiConsumer<Site, List<Term>> note =
        (site, mentioned) -> {
          if (site.node instanceof Executable || site.node instanceof Par) {
            failures.merge(site.id(), listing.where(failing(mentioned)), Bits::union);
          }
        };
    listing.mentions().nodes.forEach(note);
    for (Mentions item : listing.mentions().maps.values()) {
      item.nodes.forEach(
          (site, mentioned) -> note.accept(site, countedTerms(item, site, mentioned)));
    }
    return failures;
  }

  private Condition failing(List<Term> mentioned) {
    List<Condition> signs = new ArrayList<>();
    List<Condition> signals = new ArrayList<>();
    for (Term term : mentioned) {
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
  private List<Term> countedTerms(Mentions item, Site site, List<Term> mentioned) {
    return Objects.equals(item.map, site.map)
        ? mentioned.stream().map(terms::counted).toList()
        : List.of();
  }

  private Optional<Listing> build(BitSet named) {
    rowsOfThisQuestion = 0;
    Mentions mentions = Mentions.of(named, terms, control, budget);
    Cases cases = mentions == null ? null : extend(new Cases(budget), mentions, MAX_CASES);
    return mentions == null || cases == null
        ? Optional.empty()
        : Optional.of(new Listing(cases, legal(cases, mentions), mentions));
  }

  private @Nullable Cases extend(Cases start, Mentions mentions, int maxCases) {
    Cases cases = start;
    for (Site site : mentions.inFinishingOrder()) {
      List<Term> mentioned = mentions.nodes.get(site);
      if (mentioned != null) {
        cases =
            cases.extend(nodeLayer(cases, mentioned, mentions.reaches.get(site)), ids(mentioned));
      }
      Mentions item = mentions.maps.get(site);
      if (item != null && cases.size() <= maxCases) {
        cases = extendByMap(cases, site, item, maxCases);
      }
      if (cases == null || cases.size() > maxCases) {
        return null;
      }
      rowsOfThisQuestion += cases.size();
      if (rowsOfThisQuestion > MAX_ROWS_IN_ALL_LAYERS) {
        throw new Budget.Exhausted("the guards over a map's items mention too many nodes");
      }
    }
    return cases;
  }

  private static NodeLayer nodeLayer(
      Cases earlier, List<Term> mentioned, ControlFacts.@Nullable Reach reach) {
    if (reach != null && earlier.decide(reach.condition())) {
      return new NodeLayer(
          mentioned, earlier.size(), earlier.where(reach.condition()), reach.optional());
    }
    // If reaching the node depends on a count over its own map, it may or may not have run.
    return new NodeLayer(mentioned, earlier.size(), Bits.upTo(earlier.size()), reach != null);
  }

  private @Nullable Cases extendByMap(Cases earlier, Site map, Mentions item, int maxCases) {
    Cases items = extend(earlier, item, MAX_ITEM_CASES);
    MapLayer layer =
        items == null ? null : MapLayer.over(map, earlier, items, legal(items, item), maxCases);
    if (layer == null) {
      return null;
    }
    List<Term> counted = new ArrayList<>();
    item.nodes.forEach((site, mentioned) -> counted.addAll(countedTerms(item, site, mentioned)));
    Cases extended = earlier.extend(layer, ids(counted));
    budget.steps(4L * extended.size());
    return extended;
  }

  /** The cases in which each relevant par has an outcome that its branches' outcomes allow. */
  private BitSet legal(Cases cases, Mentions mentions) {
    BitSet legal = Bits.upTo(cases.size());
    mentions.nodes.forEach(
        (site, mentioned) -> {
          ControlFacts.Ending ending = control.endingOf(site);
          if (ending != null && cases.decide(ending.success()) && cases.decide(ending.failure())) {
            Term term = mentioned.get(0);
            legal.andNot(
                Bits.minus(
                    cases.where(terms.showsParSuccess(term)), cases.where(ending.success())));
            legal.andNot(
                Bits.minus(
                    cases.where(terms.showsParFailure(term)), cases.where(ending.failure())));
          }
        });
    return legal;
  }

  private static BitSet ids(List<Term> terms) {
    var ids = new BitSet();
    terms.forEach(term -> ids.set(term.id));
    return ids;
  }
}
