package dev.docket.internal.blueprint.expression.compiler;

import dev.docket.internal.blueprint.expression.ValueType;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The paths that a term reads, and the paths that its value may have come from, so that a field
 * which is later selected from it can be traced to a path.
 *
 * @param ended paths that no later selection extends
 * @param open paths that a selection from this very term would replace with longer ones
 * @param locals a bit for each macro variable that it reads and does not itself bind
 */
record ReadPaths(Set<String> ended, Set<String> open, Set<Origin> origins, int locals) {
  static final ReadPaths NONE = new ReadPaths(Set.of(), Set.of(), Set.of(), 0);

  /** A path's value, inside as many lists or maps as the expression has put around it. */
  record Origin(String path, int wrappers) {}

  static ReadPaths variable(String name) {
    return new ReadPaths(Set.of(), Set.of(name), Set.of(new Origin(name, 0)), 0);
  }

  static ReadPaths of(List<CompiledTerm> terms) {
    Set<String> ended = new LinkedHashSet<>();
    Set<Origin> origins = new LinkedHashSet<>();
    int locals = 0;
    for (CompiledTerm term : terms) {
      ended.addAll(term.reads().ended);
      ended.addAll(term.reads().open);
      origins.addAll(term.reads().origins);
      locals |= term.reads().locals;
    }
    return new ReadPaths(ended, Set.of(), origins, locals);
  }

  /** A call reads what its arguments and its body do, and its value comes from the body. */
  static ReadPaths ofCall(List<CompiledTerm> arguments, ReadPaths body) {
    ReadPaths given = of(arguments);
    Set<String> ended = new LinkedHashSet<>(given.ended);
    ended.addAll(body.paths());
    return new ReadPaths(ended, Set.of(), body.origins, given.locals);
  }

  ReadPaths and(List<String> paths) {
    Set<String> more = new LinkedHashSet<>(ended);
    more.addAll(paths);
    return new ReadPaths(more, open, origins, locals);
  }

  Set<String> paths() {
    Set<String> paths = new LinkedHashSet<>(ended);
    paths.addAll(open);
    return Collections.unmodifiableSet(paths);
  }

  ReadPaths select(String field) {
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
    return new ReadPaths(ended, longer, selected, locals);
  }

  /** The variable of a macro that ranges over this. */
  ReadPaths local(int slot) {
    return element().bound(slot);
  }

  /** A variable that holds this value. */
  ReadPaths bound(int slot) {
    return new ReadPaths(Set.of(), Set.of(), origins, 1 << slot);
  }

  ReadPaths without(int slot) {
    return new ReadPaths(ended, open, origins, locals & ~(1 << slot));
  }

  /** A path stands for its list and for that list's elements alike. */
  ReadPaths element() {
    return rewrapped(wrappers -> Math.max(0, wrappers - 1));
  }

  /** Where the types do not say how many lists were taken away, any number may have been. */
  ReadPaths flattened(ValueType before, ValueType after) {
    if (!(after instanceof ValueType.ListType list) || list.element() != ValueType.Scalar.DYNAMIC) {
      return before.equals(after) ? this : element();
    }
    Set<Origin> all = new LinkedHashSet<>(origins);
    for (Origin origin : origins) {
      IntStream.range(1, origin.wrappers())
          .forEach(fewer -> all.add(new Origin(origin.path(), fewer)));
    }
    return new ReadPaths(ended, open, all, locals);
  }

  ReadPaths wrapped() {
    return rewrapped(wrappers -> wrappers + 1);
  }

  /** The same reads, for a value that comes from the other's origins alone. */
  ReadPaths withOriginsOf(ReadPaths other) {
    return new ReadPaths(ended, open, other.origins, locals);
  }

  /** Forgets the origins of a value that has no fields. */
  ReadPaths as(ValueType type) {
    return type instanceof ValueType.Scalar && type != ValueType.Scalar.DYNAMIC
        ? withOriginsOf(NONE)
        : this;
  }

  private ReadPaths rewrapped(IntUnaryOperator change) {
    Set<Origin> changed = new LinkedHashSet<>();
    for (Origin origin : origins) {
      changed.add(new Origin(origin.path(), change.applyAsInt(origin.wrappers())));
    }
    return new ReadPaths(ended, open, changed, locals);
  }
}
