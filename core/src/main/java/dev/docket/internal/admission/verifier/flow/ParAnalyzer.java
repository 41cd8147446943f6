package dev.docket.internal.admission.verifier.flow;

import static dev.docket.graph.Diagnostic.Code.INVALID_GRAPH_SHAPE;
import static dev.docket.graph.Diagnostic.Code.SCHEMA_SAFETY;
import static dev.docket.graph.Diagnostic.Code.WRITE_CONFLICT;
import static java.util.Objects.requireNonNull;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.FieldPath;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.Guard;
import dev.docket.graph.Join;
import dev.docket.graph.PayloadType;
import dev.docket.internal.admission.verifier.cases.BitSets;
import dev.docket.internal.admission.verifier.cases.CaseEnumerator;
import dev.docket.internal.admission.verifier.cases.Condition;
import dev.docket.internal.admission.verifier.cases.ControlConditions;
import dev.docket.internal.admission.verifier.support.NodeSite;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Walks the branches of a par, each from the same facts, and merges their exit states according to
 * the join.
 */
final class ParAnalyzer {
  private final FlowContext context;
  private final Map<Integer, BitSet> guaranteed = new HashMap<>();

  ParAnalyzer(FlowContext context) {
    this.context = context;
  }

  /** The nodes that are certain to have run only because this par, given by its id, succeeded. */
  Optional<BitSet> guaranteedBy(int par) {
    return Optional.ofNullable(guaranteed.get(par));
  }

  ExitState walk(FlowPass flow, NodeSite site, Par par, FlowFacts entry, StateScope scope) {
    List<ExitState> branches = new ArrayList<>();
    var possible = new PossibleWrites();
    for (NodeSite child : site.children) {
      ExitState branch = flow.walk(child, Condition.ALWAYS, entry, scope);
      branches.add(branch);
      possible.addAll(branch.possible());
    }
    if (par.join() instanceof Join.All) {
      checkConflicts(site, branches);
    }
    checkPromotedTypes(site, par, possible);
    JoinAnalysis joinAnalysis =
        par.join() instanceof Join.First first
            ? race(site, first.when(), branches, entry)
            : quorum(site, par, branches);
    List<FlowFacts> ends = new ArrayList<>();
    List<FlowFacts> certain = new ArrayList<>();
    Map<Integer, List<StateWrite>> writes = new HashMap<>();
    for (int index : joinAnalysis.contributors()) {
      ExitState branch = branches.get(index);
      ends.add(branch.facts());
      writes.put(index, branch.writes().stream().map(write -> write.madeIn(site)).toList());
      if (joinAnalysis.suffice().test(Set.of(index))) {
        certain.add(branch.facts());
      }
    }
    FlowFacts facts = entry.merge(ends, certain);
    guaranteed.put(site.id(), BitSets.difference(facts.ran(), entry.ran()));
    List<StateWrite> merged = NetWrites.merge(writes, joinAnalysis.suffice(), context);
    return new ExitState(facts.withSuspect(site), joinAnalysis.completion(), merged, possible);
  }

  private JoinAnalysis quorum(NodeSite site, Par par, List<ExitState> branches) {
    long needed = ControlConditions.branchesNeeded(par);
    List<Condition> completions = branches.stream().map(ExitState::completion).toList();
    Condition reached = Condition.atLeast(needed, completions);
    context.control().recordOutcome(site, reached, Condition.not(reached));
    Optional<CaseEnumerator.LegalCases> legalCases =
        needed > branches.size()
            ? Optional.empty()
            : context.cases().enumerate(reached, site.path().field("join"));
    return legalCases
        .map(cases -> JoinAnalysis.quorum(needed, completions, reached, cases))
        .orElseGet(() -> JoinAnalysis.unknown(branches.size()));
  }

  private JoinAnalysis race(NodeSite site, Guard guard, List<ExitState> branches, FlowFacts entry) {
    DiagnosticPath join = site.path().field("join");
    Predicate<NodeSite> nameable = named -> entry.hasRun(named) || site.contains(named);
    Condition when =
        GuardCompiler.compile(context, guard, join.field("when"), INVALID_GRAPH_SHAPE, nameable)
            .orElse(null);
    if (when == null) {
      return JoinAnalysis.unknown(branches.size());
    }
    var named = new BitSet();
    GuardCompiler.namesIn(guard)
        .forEach(name -> named.set(requireNonNull(context.nodeIndex().find(name)).id()));
    List<Condition> wins = new ArrayList<>();
    for (ExitState branch : branches) {
      boolean decidesGuard = BitSets.difference(named, branch.facts().ran()).isEmpty();
      wins.add((decidesGuard ? branch.completion() : Condition.NEVER).and(when));
    }
    Condition satisfied = Condition.any(wins);
    Condition unsatisfied =
        Condition.not(satisfied)
            .and(Condition.all(branches.stream().map(ExitState::completion).toList()));
    context.control().recordOutcome(site, satisfied, unsatisfied);
    Condition over = Condition.any(List.of(satisfied, unsatisfied));
    return context
        .cases()
        .enumerate(over, join)
        .map(cases -> JoinAnalysis.race(wins, over, cases))
        .orElseGet(() -> JoinAnalysis.unknown(branches.size()));
  }

  /** Looks up each target's prefixes, so that the work grows with the conflicts, not the pairs. */
  private void checkConflicts(NodeSite site, List<ExitState> branches) {
    Map<FieldPath, List<Integer>> writers = new LinkedHashMap<>();
    for (int i = 0; i < branches.size(); i++) {
      for (FieldPath target : branches.get(i).possible().targets()) {
        writers.computeIfAbsent(target, unseen -> new ArrayList<>()).add(i);
      }
    }
    for (FieldPath target : writers.keySet()) {
      context.budget().chargeLookups(4L * target.length());
      for (int length = 1; length <= target.length(); length++) {
        for (int above : writers.getOrDefault(target.prefix(length), List.of())) {
          for (int branch : writers.get(target)) {
            if (length == target.length() ? branch < above : branch != above) {
              reportConflict(site, target, site.children.get(branch), site.children.get(above));
            }
          }
        }
      }
    }
  }

  private void reportConflict(NodeSite par, FieldPath target, NodeSite one, NodeSite other) {
    String message =
        "the branches %s and %s may both write %s".formatted(one.name(), other.name(), target);
    context.error(WRITE_CONFLICT, par.path().field("branches"), message, one.name(), other.name());
  }

  private void checkPromotedTypes(NodeSite site, Par par, PossibleWrites possible) {
    for (int i = 0; i < par.promoted().size(); i++) {
      FieldPath path = par.promoted().get(i);
      List<PayloadType> written = possible.typesAt(path);
      for (int second = 1; second < written.size(); second++) {
        for (PayloadType first : written.subList(0, second)) {
          if (context.types().wider(first, written.get(second)) == null) {
            DiagnosticPath at = site.path().field("promotedStatePaths").index(i);
            String message = "the branches may write incomparable types to " + path;
            context.error(SCHEMA_SAFETY, at, message, site.name());
          }
        }
      }
    }
  }
}
