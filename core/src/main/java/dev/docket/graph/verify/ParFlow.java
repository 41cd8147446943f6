package dev.docket.graph.verify;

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
final class ParFlow {
  private final Analysis analysis;
  private final Map<Integer, BitSet> guaranteed = new HashMap<>();

  ParFlow(Analysis analysis) {
    this.analysis = analysis;
  }

  /** The nodes that are certain to have run only because this par, given by its id, succeeded. */
  Optional<BitSet> guaranteedBy(int par) {
    return Optional.ofNullable(guaranteed.get(par));
  }

  Exit walk(FlowPass flow, Site site, Par par, Facts entry, Scope scope) {
    List<Exit> branches = new ArrayList<>();
    var possible = new PossibleWrites();
    for (Site child : site.children) {
      Exit branch = flow.walk(child, Condition.ALWAYS, entry, scope);
      branches.add(branch);
      possible.addAll(branch.possible());
    }
    if (par.join() instanceof Join.All) {
      checkConflicts(site, branches);
    }
    checkPromotedTypes(site, par, possible);
    Joining joining =
        par.join() instanceof Join.First first
            ? race(site, first.when(), branches, entry)
            : quorum(site, par, branches);
    List<Facts> ends = new ArrayList<>();
    List<Facts> certain = new ArrayList<>();
    Map<Integer, List<Write>> writes = new HashMap<>();
    for (int index : joining.contributors()) {
      Exit branch = branches.get(index);
      ends.add(branch.facts());
      writes.put(index, branch.writes().stream().map(write -> write.madeIn(site)).toList());
      if (joining.suffice().test(Set.of(index))) {
        certain.add(branch.facts());
      }
    }
    Facts facts = entry.merge(ends, certain);
    guaranteed.put(site.id(), Bits.minus(facts.ran(), entry.ran()));
    return new Exit(
        facts.suspecting(site),
        joining.completion(),
        NetWrites.merge(writes, joining.suffice(), analysis),
        possible);
  }

  private Joining quorum(Site site, Par par, List<Exit> branches) {
    long needed = ControlFacts.branchesNeeded(par);
    List<Condition> completions = branches.stream().map(Exit::completion).toList();
    Condition reached = Condition.atLeast(needed, completions);
    analysis.control().ended(site, new ControlFacts.Ending(reached, Condition.not(reached)));
    Optional<CaseFinder.Listing> listing =
        needed > branches.size()
            ? Optional.empty()
            : analysis.cases().list(reached, site.path().field("join"));
    return listing
        .map(cases -> Joining.quorum(needed, completions, reached, cases))
        .orElseGet(() -> Joining.unknown(branches.size()));
  }

  private Joining race(Site site, Guard guard, List<Exit> branches, Facts entry) {
    DiagnosticPath join = site.path().field("join");
    Predicate<Site> nameable = named -> entry.hasRun(named) || site.contains(named);
    Condition when =
        GuardCheck.check(analysis, guard, join.field("when"), INVALID_GRAPH_SHAPE, nameable)
            .orElse(null);
    if (when == null) {
      return Joining.unknown(branches.size());
    }
    var named = new BitSet();
    GuardCheck.namesIn(guard)
        .forEach(name -> named.set(requireNonNull(analysis.outline().find(name)).id()));
    List<Condition> wins = new ArrayList<>();
    for (Exit branch : branches) {
      boolean decidesGuard = Bits.minus(named, branch.facts().ran()).isEmpty();
      wins.add((decidesGuard ? branch.completion() : Condition.NEVER).and(when));
    }
    Condition satisfied = Condition.any(wins);
    Condition unsatisfied =
        Condition.not(satisfied)
            .and(Condition.all(branches.stream().map(Exit::completion).toList()));
    analysis.control().ended(site, new ControlFacts.Ending(satisfied, unsatisfied));
    Condition over = Condition.any(List.of(satisfied, unsatisfied));
    return analysis
        .cases()
        .list(over, join)
        .map(cases -> Joining.race(wins, over, cases))
        .orElseGet(() -> Joining.unknown(branches.size()));
  }

  /** Looks up each target's prefixes, so that the work grows with the conflicts, not the pairs. */
  private void checkConflicts(Site site, List<Exit> branches) {
    Map<FieldPath, List<Integer>> writers = new LinkedHashMap<>();
    for (int i = 0; i < branches.size(); i++) {
      for (FieldPath target : branches.get(i).possible().targets()) {
        writers.computeIfAbsent(target, unseen -> new ArrayList<>()).add(i);
      }
    }
    writers.forEach(
        (target, here) -> {
          analysis.budget().lookups(4L * target.length());
          for (int length = 1; length <= target.length(); length++) {
            for (int above : writers.getOrDefault(target.prefix(length), List.of())) {
              for (int branch : here) {
                if (length == target.length() ? branch < above : branch != above) {
                  reportConflict(
                      site,
                      target,
                      site.children.get(branch).name(),
                      site.children.get(above).name());
                }
              }
            }
          }
        });
  }

  private void reportConflict(Site par, FieldPath target, String first, String second) {
    String message = "the branches " + first + " and " + second + " may both write " + target;
    analysis.report().add(WRITE_CONFLICT, par.path().field("branches"), message, first, second);
  }

  private void checkPromotedTypes(Site site, Par par, PossibleWrites possible) {
    for (int i = 0; i < par.promoted().size(); i++) {
      FieldPath path = par.promoted().get(i);
      List<PayloadType> written = possible.typesAt(path);
      for (int second = 1; second < written.size(); second++) {
        for (PayloadType first : written.subList(0, second)) {
          if (analysis.types().wider(first, written.get(second)) == null) {
            DiagnosticPath at = site.path().field("promotedStatePaths").index(i);
            analysis
                .report()
                .add(
                    SCHEMA_SAFETY,
                    at,
                    "the branches may write incomparable types to " + path,
                    site.name());
          }
        }
      }
    }
  }
}
