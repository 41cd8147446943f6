package dev.docket.expression;

import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/**
 * The paths that a term reads, and the paths that its value may have come from, so that a field
 * which is later selected from it can be traced to a path.
 *
 * @param ended paths that no later selection extends
 * @param open paths that a selection from this very term would replace with longer ones
 * @param locals a bit for each macro variable that it reads and does not itself bind
 */
record Reads(Set<String> ended, Set<String> open, Set<Origin> origins, int locals) {
  static final Reads NONE = new Reads(Set.of(), Set.of(), Set.of(), 0);

  /** A path's value, inside as many lists or maps as the expression has put around it. */
  record Origin(String path, int wrappers) {}

  static Reads variable(String name) {
    return new Reads(Set.of(), Set.of(name), Set.of(new Origin(name, 0)), 0);
  }

  static Reads of(List<Term> terms) {
    Set<String> ended = new LinkedHashSet<>();
    Set<Origin> origins = new LinkedHashSet<>();
    int locals = 0;
    for (Term term : terms) {
      ended.addAll(term.reads().ended);
      ended.addAll(term.reads().open);
      origins.addAll(term.reads().origins);
      locals |= term.reads().locals;
    }
    return new Reads(ended, Set.of(), origins, locals);
  }

  Set<String> paths() {
    Set<String> paths = new LinkedHashSet<>(ended);
    paths.addAll(open);
    return Collections.unmodifiableSet(paths);
  }

  Reads select(String field) {
    Set<String> longer = new LinkedHashSet<>();
    Set<Origin> selected = new LinkedHashSet<>();
    for (Origin origin : origins) {
      if (origin.wrappers() == 0) {
        longer.add(origin.path() + "." + field);
        selected.add(new Origin(origin.path() + "." + field, 0));
      } else {
        selected.add(new Origin(origin.path(), origin.wrappers() - 1));
      }
    }
    return new Reads(ended, longer, selected, locals);
  }

  /** The variable of a macro that ranges over this. */
  Reads local(int slot) {
    return new Reads(Set.of(), Set.of(), element().origins, 1 << slot);
  }

  Reads without(int slot) {
    return new Reads(ended, open, origins, locals & ~(1 << slot));
  }

  /** A path stands for its list and for that list's elements alike. */
  Reads element() {
    return rewrapped(wrappers -> Math.max(0, wrappers - 1));
  }

  Reads wrapped() {
    return rewrapped(wrappers -> wrappers + 1);
  }

  /** The same reads, for a value that comes from the other's origins alone. */
  Reads valuedAs(Reads other) {
    return new Reads(ended, open, other.origins, locals);
  }

  /** Forgets the origins of a value that has no fields. */
  Reads as(ValueType type) {
    return type instanceof ValueType.Scalar && type != ValueType.Scalar.DYNAMIC
        ? valuedAs(NONE)
        : this;
  }

  private Reads rewrapped(IntUnaryOperator change) {
    Set<Origin> changed = new LinkedHashSet<>();
    for (Origin origin : origins) {
      changed.add(new Origin(origin.path(), change.applyAsInt(origin.wrappers())));
    }
    return new Reads(ended, open, changed, locals);
  }
}
