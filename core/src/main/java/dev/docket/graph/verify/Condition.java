package dev.docket.graph.verify;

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
abstract class Condition {
  static final Condition ALWAYS = constant(true);
  static final Condition NEVER = constant(false);

  /** The ids of the terms mentioned. */
  final BitSet terms;

  private Condition(BitSet terms) {
    this.terms = terms;
  }

  /** The cases in which this holds. Call {@link Cases#where} instead, which caches the result. */
  abstract BitSet evaluate(Cases cases);

  boolean isNever() {
    return equals(NEVER);
  }

  private static Condition constant(boolean holds) {
    return new Condition(new BitSet()) {
      @Override
      BitSet evaluate(Cases cases) {
        return Bits.upTo(holds ? cases.size() : 0);
      }
    };
  }

  /** The term shows these labels at least {@code count} times. */
  static Condition shows(Term term, BitSet labels, long count) {
    return new Condition(Bits.with(new BitSet(), term.id)) {
      @Override
      BitSet evaluate(Cases cases) {
        return cases.showing(term, labels, count);
      }
    };
  }

  static Condition not(Condition operand) {
    if (operand.terms.isEmpty()) {
      return operand.isNever() ? ALWAYS : NEVER;
    }
    return new Condition(operand.terms) {
      @Override
      BitSet evaluate(Cases cases) {
        BitSet result = Bits.copy(cases.where(operand));
        result.flip(0, cases.size());
        return result;
      }
    };
  }

  static Condition all(List<Condition> operands) {
    return atLeast(operands.size(), operands);
  }

  static Condition any(List<Condition> operands) {
    return atLeast(1, operands);
  }

  static Condition atLeast(long count, List<Condition> operands) {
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
      BitSet evaluate(Cases cases) {
        Tally tally = cases.newTally();
        for (Condition operand : open) {
          tally.add(cases.where(operand));
        }
        return tally.atLeast(needed);
      }
    };
  }

  /** This and {@code next}. Extending a long conjunction this way reuses the work done on it. */
  Condition and(Condition next) {
    if (equals(ALWAYS) || (isNever() && next.isNever())) {
      return next;
    }
    return next.equals(ALWAYS) ? this : new Chain(this, next);
  }

  private static final class Chain extends Condition {
    private final Condition earlier;
    private final Condition last;

    Chain(Condition earlier, Condition last) {
      super(Bits.union(earlier.terms, last.terms));
      this.earlier = earlier;
      this.last = last;
    }

    /**
     * Iterates, because a conjunction has a link for each child of a seq or choice and recursion
     * could overflow the stack.
     */
    @Override
    BitSet evaluate(Cases cases) {
      Deque<Chain> unknown = new ArrayDeque<>();
      Condition start = this;
      while (start instanceof Chain link && !cases.remembers(link)) {
        unknown.push(link);
        start = link.earlier;
      }
      BitSet result = cases.where(start);
      for (Chain link : unknown) {
        result = Bits.common(result, cases.where(link.last));
        cases.remember(link, result);
      }
      return result;
    }
  }
}
