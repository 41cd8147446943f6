package dev.docket.internal.admission.verifier.flow;

import static dev.docket.graph.Diagnostic.Code.CHOICE_EXHAUSTIVENESS;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.internal.admission.verifier.cases.BitSets;
import dev.docket.internal.admission.verifier.cases.CaseEnumerator;
import dev.docket.internal.admission.verifier.cases.Condition;
import dev.docket.internal.admission.verifier.support.NodeSite;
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
record ChoiceAnalyzer(FlowContext context, ParAnalyzer pars) {
  /**
   * One alternative of a choice.
   *
   * @param node null for the cases that no branch covers
   * @param facts those on entry to it
   */
  private record Alternative(@Nullable NodeSite node, Condition selected, FlowFacts facts) {}

  ExitState walk(FlowPass flow, NodeSite site, Choice choice, FlowFacts entry, StateScope scope) {
    var possible = new PossibleWrites();
    List<ExitState> continuing = new ArrayList<>();
    for (Alternative alternative : alternatives(site, choice, entry)) {
      ExitState exit = walk(flow, site, alternative, entry, scope);
      possible.addAll(exit.possible());
      if (exit.fallsThrough()) {
        continuing.add(exit);
      }
    }
    List<FlowFacts> ends = continuing.stream().map(ExitState::facts).toList();
    return new ExitState(
        entry.merge(ends, ends.stream().reduce(FlowFacts::intersection).stream().toList()),
        Condition.any(continuing.stream().map(ExitState::completion).toList()),
        writesOfAll(continuing),
        possible);
  }

  private ExitState walk(
      FlowPass flow, NodeSite choice, Alternative alternative, FlowFacts entry, StateScope scope) {
    List<StateWrite> writes =
        new ArrayList<>(context.pending().released(entry, alternative.facts(), scope));
    if (alternative.node() == null) {
      return new ExitState(
          alternative.facts(), alternative.selected(), writes, new PossibleWrites());
    }
    int mark = context.definitions().mark();
    context.definitions().apply(writes);
    ExitState exit =
        flow.walk(alternative.node(), alternative.selected(), alternative.facts(), scope);
    context.definitions().rewind(mark);
    writes.addAll(exit.writes());
    Condition completion =
        exit.fallsThrough() ? alternative.selected().and(exit.completion()) : Condition.NEVER;
    if (!exit.completion().terms.isEmpty()) {
      completion = context.cases().testCompletion(completion, choice.path());
    }
    return new ExitState(exit.facts(), completion, writes, exit.possible());
  }

  private List<StateWrite> writesOfAll(List<ExitState> continuing) {
    if (continuing.size() == 1) {
      return continuing.get(0).writes();
    }
    Map<Integer, List<StateWrite>> ways = new HashMap<>();
    continuing.forEach(exit -> ways.put(ways.size(), exit.writes()));
    return NetWrites.merge(ways, makers -> makers.size() == ways.size(), context);
  }

  /** The alternatives that some case selects, or all of them if the guards cannot be analysed. */
  private List<Alternative> alternatives(NodeSite site, Choice choice, FlowFacts entry) {
    DiagnosticPath branches = site.path().field("branches");
    List<Condition> guards = new ArrayList<>();
    for (int i = 0; i < choice.branches().size(); i++) {
      DiagnosticPath at = branches.index(i).field("when");
      GuardCompiler.compile(
              context, choice.branches().get(i).when(), at, CHOICE_EXHAUSTIVENESS, entry::hasRun)
          .ifPresent(guards::add);
    }
    Optional<CaseEnumerator.LegalCases> legalCases =
        guards.size() == choice.branches().size()
            ? context.cases().enumerate(Condition.any(guards), branches)
            : Optional.empty();
    if (legalCases.isPresent()) {
      return live(site, guards, legalCases.get(), entry);
    }
    List<Alternative> all = new ArrayList<>();
    site.children.forEach(child -> all.add(new Alternative(child, Condition.ALWAYS, entry)));
    if (choice.otherwise() == null) {
      all.add(new Alternative(null, Condition.ALWAYS, entry));
    }
    return all;
  }

  private List<Alternative> live(
      NodeSite site,
      List<Condition> guards,
      CaseEnumerator.LegalCases legalCases,
      FlowFacts entry) {
    DiagnosticPath branches = site.path().field("branches");
    Map<Integer, BitSet> failures = context.cases().failures(legalCases);
    List<Alternative> live = new ArrayList<>();
    Condition unselected = Condition.ALWAYS;
    for (int i = 0; i < guards.size(); i++) {
      Condition selected = unselected.and(guards.get(i));
      if (legalCases.allows(selected)) {
        FlowFacts facts = cleared(entry, legalCases.where(selected), failures);
        live.add(new Alternative(site.children.get(i), selected, facts));
      } else {
        reportError(site, branches.index(i).field("when"), "no outcome selects this branch");
      }
      unselected = unselected.and(Condition.not(guards.get(i)));
    }
    NodeSite otherwise =
        site.children.size() > guards.size() ? site.children.get(guards.size()) : null;
    if (legalCases.allows(unselected)) {
      FlowFacts facts = cleared(entry, legalCases.where(unselected), failures);
      live.add(new Alternative(otherwise, unselected, facts));
      if (otherwise == null) {
        reportError(site, branches, "some outcomes select no branch, and there is no otherwise");
      }
    } else if (otherwise != null) {
      reportError(site, otherwise.path(), "the branches leave no outcome for otherwise");
    }
    return live;
  }

  /**
   * The facts on entry to an alternative. A relevant node is suspect there exactly if it failed in
   * a case that selects the alternative.
   */
  private FlowFacts cleared(FlowFacts entry, BitSet selecting, Map<Integer, BitSet> failures) {
    BitSet suspect = BitSets.copy(entry.suspect());
    BitSet hidden = BitSets.copy(entry.hidden());
    context.budget().chargeSteps((long) failures.size() * (selecting.length() / Long.SIZE + 32));
    failures.forEach(
        (id, failing) -> {
          suspect.set(id, failing.intersects(selecting));
          if (suspect.get(id)) {
            pars.guaranteedBy(id).ifPresent(hidden::or);
          }
        });
    return new FlowFacts(
        entry.ran(), suspect, hidden, BitSets.intersection(entry.pending(), suspect));
  }

  private void reportError(NodeSite choice, DiagnosticPath at, String message) {
    context.error(CHOICE_EXHAUSTIVENESS, at, message, choice.name());
  }
}
