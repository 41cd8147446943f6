package dev.docket.internal.admission.verifier.flow;

import static java.util.Objects.requireNonNull;

import dev.docket.graph.FieldPath;
import dev.docket.graph.PayloadType;
import dev.docket.graph.PayloadType.Field;
import dev.docket.internal.admission.verifier.support.SubtypeChecker;
import dev.docket.internal.admission.verifier.support.VerifierBudget;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Tracks which state paths are certain to hold a value, and of what type.
 *
 * <p>Nothing is copied where a run can go several ways. This is one stack of the writes in effect,
 * indexed by path: the latest write to overlap a path decides it, and the walk rewinds the stack
 * when it leaves a node.
 */
final class DefinitionStack {
  private static final int NONE = -1;

  /**
   * A trie node with the stack positions of the writes to one path, and of those to paths below it.
   */
  private static final class Index {
    final Map<String, Index> fields = new HashMap<>();
    final TreeSet<Integer> at = new TreeSet<>();
    final TreeSet<Integer> below = new TreeSet<>();
  }

  private final PayloadType initialInput;
  private final VerifierBudget budget;
  private final List<StateWrite> stack = new ArrayList<>();
  private final Index root = new Index();

  DefinitionStack(PayloadType initialInput, VerifierBudget budget) {
    this.initialInput = initialInput;
    this.budget = budget;
  }

  /** The stack's current height, for {@link #rewind} and {@link #typeAt}. */
  int mark() {
    return stack.size();
  }

  void apply(List<StateWrite> writes) {
    writes.forEach(write -> push(write, true));
  }

  /** Makes a path and all below it undefined, and leaves its ancestors as they are. */
  void undefine(FieldPath path) {
    push(StateWrite.erasing(path), false);
  }

  private void push(StateWrite write, boolean erasesAncestors) {
    budget.chargeLookups(8L * write.target().length());
    Index index = root;
    for (String segment : write.target().segments()) {
      if (erasesAncestors && !index.equals(root)) {
        index.below.add(stack.size());
      }
      index = index.fields.computeIfAbsent(segment, unseen -> new Index());
    }
    index.at.add(stack.size());
    stack.add(write);
  }

  /** Undoes the writes since the mark, and returns them in order. */
  List<StateWrite> rewind(int mark) {
    List<StateWrite> undone = List.copyOf(stack.subList(mark, stack.size()));
    for (int position = stack.size() - 1; position >= mark; position--) {
      Index index = root;
      for (String segment : stack.remove(position).target().segments()) {
        index.below.remove(position);
        index = requireNonNull(index.fields.get(segment));
      }
      index.at.remove(position);
    }
    return undone;
  }

  /** The known type of a path, or null if it is not sure to hold a value. */
  @Nullable PayloadType typeOf(FieldPath path, FlowFacts facts) {
    return typeAt(mark(), path, facts);
  }

  /** As {@link #typeOf}, leaving out the writes since the mark. */
  @Nullable PayloadType typeAt(int mark, FieldPath path, FlowFacts facts) {
    int before = mark;
    for (int latest = latest(path, before); latest != NONE; latest = latest(path, before)) {
      StateWrite write = stack.get(latest);
      if (!isInDoubt(write, before, facts)) {
        StateWrite here = path.startsWith(write.target()) ? write.at(path) : null;
        return here != null && here.defines() ? here.type() : null;
      }
      before = latest;
    }
    Field initial = SubtypeChecker.find(initialInput, path.segments());
    return initial != null && initial.required() ? initial.type() : null;
  }

  /**
   * A write made in a par that may have failed is uncertain, until a write from elsewhere overlaps
   * its target.
   */
  private boolean isInDoubt(StateWrite write, int before, FlowFacts facts) {
    budget.chargeSteps(write.pars().size());
    for (int par : write.pars()) {
      if (facts.suspect().get(par)) {
        return stack.get(latest(write.target(), before)).pars().equals(write.pars());
      }
    }
    return false;
  }

  private int latest(FieldPath path, int before) {
    budget.chargeLookups(path.length());
    int latest = NONE;
    Index index = root;
    for (String segment : path.segments()) {
      index = index.fields.get(segment);
      if (index == null) {
        return latest;
      }
      latest = Math.max(latest, Objects.requireNonNullElse(index.at.lower(before), NONE));
    }
    return Math.max(latest, Objects.requireNonNullElse(index.below.lower(before), NONE));
  }
}
