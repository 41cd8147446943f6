package dev.docket.internal.admission.verifier.cases;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/**
 * A Boolean formula over node outcomes, such as a guard or the condition on which a node completes.
 * Conditions share subformulas and are compared by identity.
 *
 * <p>Only constants are folded away. The case limit counts every selector that a condition
 * mentions, so even a tautology keeps its terms.
 */
public abstract class Condition {
  public static final Condition ALWAYS = constant(true);
  public static final Condition NEVER = constant(false);

  /** The ids of the terms mentioned. */
  public final BitSet terms;

  private Condition(BitSet terms) {
    this.terms = terms;
  }

  /**
   * The cases in which this holds. Call {@link CaseTable#where} instead, which caches the result.
   */
  abstract BitSet evaluate(CaseTable cases);

  public boolean isNever() {
    return equals(NEVER);
  }

  private static Condition constant(boolean holds) {
    return new Condition(new BitSet()) {
      @Override
      BitSet evaluate(CaseTable cases) {
        return BitSets.allBelow(holds ? cases.size() : 0);
      }
    };
  }

  /** The term shows these labels at least {@code count} times. */
  static Condition shows(SelectorTerm term, BitSet labels, long count) {
    return new Condition(BitSets.with(new BitSet(), term.id)) {
      @Override
      BitSet evaluate(CaseTable cases) {
        return cases.showing(term, labels, count);
      }
    };
  }

  public static Condition not(Condition operand) {
    if (operand.terms.isEmpty()) {
      return operand.isNever() ? ALWAYS : NEVER;
    }
    return new Condition(operand.terms) {
      @Override
      BitSet evaluate(CaseTable cases) {
        BitSet result = BitSets.copy(cases.where(operand));
        result.flip(0, cases.size());
        return result;
      }
    };
  }

  public static Condition all(List<Condition> operands) {
    return atLeast(operands.size(), operands);
  }

  public static Condition any(List<Condition> operands) {
    return atLeast(1, operands);
  }

  public static Condition atLeast(long count, List<Condition> operands) {
    List<Condition> open = operands.stream().filter(operand -> !operand.terms.isEmpty()).toList();
    long needed = count - operands.stream().filter(ALWAYS::equals).count();
    if (open.isEmpty()) {
      return needed <= 0 ? ALWAYS : NEVER;
    }
    if (open.size() == 1 && needed == 1) {
      return open.get(0);
    }
    var terms = new BitSet();
    open.forEach(operand -> terms.or(operand.terms));
    return new Condition(terms) {
      @Override
      BitSet evaluate(CaseTable cases) {
        CaseCounter counter = cases.newCounter();
        for (Condition operand : open) {
          counter.add(cases.where(operand));
        }
        return counter.atLeast(needed);
      }
    };
  }

  /** This and {@code next}. Extending a long conjunction this way reuses the work done on it. */
  public Condition and(Condition next) {
    if (equals(ALWAYS) || (isNever() && next.isNever())) {
      return next;
    }
    return next.equals(ALWAYS) ? this : new Conjunction(this, next);
  }

  private static final class Conjunction extends Condition {
    private final Condition earlier;
    private final Condition last;

    Conjunction(Condition earlier, Condition last) {
      super(BitSets.union(earlier.terms, last.terms));
      this.earlier = earlier;
      this.last = last;
    }

    /**
     * Iterates, because a conjunction has a link for each child of a seq or choice and recursion
     * could overflow the stack.
     */
    @Override
    BitSet evaluate(CaseTable cases) {
      Deque<Conjunction> unknown = new ArrayDeque<>();
      Condition start = this;
      while (start instanceof Conjunction link && !cases.isCached(link)) {
        unknown.push(link);
        start = link.earlier;
      }
      BitSet result = cases.where(start);
      for (Conjunction link : unknown) {
        result = BitSets.intersection(result, cases.where(link.last));
        cases.cache(link, result);
      }
      return result;
    }
  }
}
