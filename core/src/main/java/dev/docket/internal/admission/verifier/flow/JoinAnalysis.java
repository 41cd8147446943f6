package dev.docket.internal.admission.verifier.flow;

import dev.docket.internal.admission.verifier.cases.CaseCounter;
import dev.docket.internal.admission.verifier.cases.CaseEnumerator;
import dev.docket.internal.admission.verifier.cases.CaseTable;
import dev.docket.internal.admission.verifier.cases.Condition;
import dev.docket.internal.support.LruMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What a par guarantees under its join: when it completes, and which branches may end it. Branches
 * are identified by index.
 *
 * @param contributors the branches that may be among those that end the par
 * @param suffice whether something holds after the par if these branches, and no others, provide it
 */
record JoinAnalysis(
    Condition completion, List<Integer> contributors, Predicate<Set<Integer>> suffice) {
  /** For a join that cannot be analysed: the par falls through and guarantees nothing. */
  static JoinAnalysis unknown(int branches) {
    return new JoinAnalysis(
        Condition.ALWAYS, IntStream.range(0, branches).boxed().toList(), providers -> false);
  }

  /** The par is over once {@code needed} branches complete, which is {@code reached}. */
  static JoinAnalysis quorum(
      long needed,
      List<Condition> branches,
      Condition reached,
      CaseEnumerator.LegalCases legalCases) {
    CaseTable cases = legalCases.cases();
    BitSet over = legalCases.where(reached);
    CaseCounter completing = cases.newCounter();
    List<Integer> contributors = new ArrayList<>();
    for (int i = 0; i < branches.size(); i++) {
      BitSet completes = cases.where(branches.get(i));
      completing.add(completes);
      if (completes.intersects(over)) {
        contributors.add(i);
      }
    }
    Predicate<Set<Integer>> suffice =
        providers -> {
          // Every provider is counted as complete, so a count above their number comes from the
          // other branches.
          CaseCounter counted = completing.copy();
          providers.forEach(
              provider -> counted.add(cases.where(Condition.not(branches.get(provider)))));
          return !counted.atLeast(needed + providers.size()).intersects(over);
        };
    Map<Set<Integer>, Boolean> answers = new LruMap<>(1024);
    return new JoinAnalysis(
        over.isEmpty() ? Condition.NEVER : reached,
        contributors,
        providers -> answers.computeIfAbsent(providers, suffice::test));
  }

  /** The par guarantees what every possible winner provides. */
  static JoinAnalysis race(
      List<Condition> wins, Condition over, CaseEnumerator.LegalCases legalCases) {
    List<Integer> winners =
        IntStream.range(0, wins.size())
            .filter(i -> legalCases.allows(wins.get(i)))
            .boxed()
            .toList();
    return new JoinAnalysis(
        legalCases.allows(over) ? over : Condition.NEVER,
        winners,
        providers -> providers.size() == winners.size());
  }
}
