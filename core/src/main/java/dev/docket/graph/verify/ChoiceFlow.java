package dev.docket.graph.verify;

import static dev.docket.graph.Diagnostic.Code.CHOICE_EXHAUSTIVENESS;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode.Choice;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a choice covers every case and has no unreachable branch, and walks its alternatives.
 */
final class ChoiceFlow {
  /**
   * One alternative of a choice.
   *
   * @param node null for the cases that no branch covers
   * @param facts those on entry to it
   */
  private record Alternative(@Nullable Site node, Condition selected, Facts facts) {}

  private final Analysis analysis;
  private final ParFlow pars;

  ChoiceFlow(Analysis analysis, ParFlow pars) {
    this.analysis = analysis;
    this.pars = pars;
  }

  Exit walk(FlowPass flow, Site site, Choice choice, Facts entry, Scope scope) {
    var possible = new PossibleWrites();
    List<Exit> continuing = new ArrayList<>();
    for (Alternative alternative : alternatives(site, choice, entry)) {
      Exit exit = walk(flow, site, alternative, entry, scope);
      possible.addAll(exit.possible());
      if (exit.fallsThrough()) {
        continuing.add(exit);
      }
    }
    List<Facts> ends = continuing.stream().map(Exit::facts).toList();
    return new Exit(
        entry.merge(ends, ends.stream().reduce(Facts::common).stream().toList()),
        Condition.any(continuing.stream().map(Exit::completion).toList()),
        writesOfAll(continuing),
        possible);
  }

  private Exit walk(FlowPass flow, Site choice, Alternative alternative, Facts entry, Scope scope) {
    List<Write> writes =
        new ArrayList<>(analysis.pending().released(entry, alternative.facts(), scope));
    if (alternative.node() == null) {
      return new Exit(alternative.facts(), alternative.selected(), writes, new PossibleWrites());
    }
    int mark = analysis.definitions().mark();
    analysis.definitions().apply(writes);
    Exit exit = flow.walk(alternative.node(), alternative.selected(), alternative.facts(), scope);
    analysis.definitions().rewind(mark);
    writes.addAll(exit.writes());
    Condition completion =
        exit.fallsThrough() ? alternative.selected().and(exit.completion()) : Condition.NEVER;
    if (!exit.completion().terms.isEmpty()) {
      completion = analysis.cases().testCompletion(completion, choice.path());
    }
    return new Exit(exit.facts(), completion, writes, exit.possible());
  }

  private List<Write> writesOfAll(List<Exit> continuing) {
    if (continuing.size() == 1) {
      return continuing.get(0).writes();
    }
    Map<Integer, List<Write>> ways = new HashMap<>();
    continuing.forEach(exit -> ways.put(ways.size(), exit.writes()));
    return NetWrites.merge(ways, makers -> makers.size() == ways.size(), analysis);
  }

  /** The alternatives that some case selects, or all of them if the guards cannot be analysed. */
  private List<Alternative> alternatives(Site site, Choice choice, Facts entry) {
    DiagnosticPath branches = site.path().field("branches");
    List<Condition> guards = new ArrayList<>();
    for (int i = 0; i < choice.branches().size(); i++) {
      DiagnosticPath at = branches.index(i).field("when");
      GuardCheck.check(
              analysis, choice.branches().get(i).when(), at, CHOICE_EXHAUSTIVENESS, entry::hasRun)
          .ifPresent(guards::add);
    }
    Optional<CaseFinder.Listing> listing =
        guards.size() == choice.branches().size()
            ? analysis.cases().list(Condition.any(guards), branches)
            : Optional.empty();
    if (listing.isPresent()) {
      return live(site, guards, listing.get(), entry);
    }
    List<Alternative> all = new ArrayList<>();
    site.children.forEach(child -> all.add(new Alternative(child, Condition.ALWAYS, entry)));
    if (choice.otherwise() == null) {
      all.add(new Alternative(null, Condition.ALWAYS, entry));
    }
    return all;
  }

  private List<Alternative> live(
      Site site, List<Condition> guards, CaseFinder.Listing listing, Facts entry) {
    DiagnosticPath branches = site.path().field("branches");
    Map<Integer, BitSet> failures = analysis.cases().failures(listing);
    List<Alternative> live = new ArrayList<>();
    Condition unselected = Condition.ALWAYS;
    for (int i = 0; i < guards.size(); i++) {
      Condition selected = unselected.and(guards.get(i));
      if (listing.allows(selected)) {
        live.add(
            new Alternative(
                site.children.get(i), selected, cleared(entry, listing.where(selected), failures)));
      } else {
        fault(site, branches.index(i).field("when"), "no outcome selects this branch");
      }
      unselected = unselected.and(Condition.not(guards.get(i)));
    }
    Site otherwise = site.children.size() > guards.size() ? site.children.get(guards.size()) : null;
    if (listing.allows(unselected)) {
      live.add(
          new Alternative(
              otherwise, unselected, cleared(entry, listing.where(unselected), failures)));
      if (otherwise == null) {
        fault(site, branches, "some outcomes select no branch, and there is no otherwise");
      }
    } else if (otherwise != null) {
      fault(site, otherwise.path(), "the branches leave no outcome for otherwise");
    }
    return live;
  }

  /**
   * The facts on entry to an alternative. A relevant node is suspect there exactly if it failed in
   * a case that selects the alternative.
   */
  private Facts cleared(Facts entry, BitSet selecting, Map<Integer, BitSet> failures) {
    BitSet suspect = Bits.copy(entry.suspect());
    BitSet hidden = Bits.copy(entry.hidden());
    analysis.budget().steps((long) failures.size() * (selecting.length() / Long.SIZE + 32));
    failures.forEach(
        (id, failing) -> {
          suspect.set(id, failing.intersects(selecting));
          if (suspect.get(id)) {
            pars.guaranteedBy(id).ifPresent(hidden::or);
          }
        });
    return new Facts(entry.ran(), suspect, hidden, Bits.common(entry.pending(), suspect));
  }

  private void fault(Site choice, DiagnosticPath at, String message) {
    analysis.report().add(CHOICE_EXHAUSTIVENESS, at, message, choice.name());
  }
}
