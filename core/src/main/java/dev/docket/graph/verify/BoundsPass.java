package dev.docket.graph.verify;

import static dev.docket.graph.Diagnostic.Code.CEILING_EXCEEDED;

import dev.docket.graph.Bounds;
import dev.docket.graph.FieldPath;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Loop;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.GraphNode.Seq;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/**
 * Computes, from the leaves up, the most executions, concurrency and loop entries that any run can
 * have.
 */
final class BoundsPass {
  private static final long MAX_EXECUTIONS = 65_536;
  private static final long MAX_CONCURRENCY = 1024;
  private static final long MAX_LOOP_ENTRIES = 65_536;

  /**
   * Factors are capped here so that products cannot overflow. A larger one would exceed every
   * ceiling too.
   */
  private static final long LARGEST_FACTOR = 1 << 20;

  private record Figures(long executions, long concurrency, long loopEntries) {
    static final Figures NONE = new Figures(0, 0, 0);

    Figures then(Figures next) {
      return new Figures(
          executions + next.executions,
          Math.max(concurrency, next.concurrency),
          loopEntries + next.loopEntries);
    }

    Figures beside(Figures other) {
      return new Figures(
          executions + other.executions,
          concurrency + other.concurrency,
          loopEntries + other.loopEntries);
    }

    Figures or(Figures other) {
      return new Figures(
          Math.max(executions, other.executions),
          Math.max(concurrency, other.concurrency),
          Math.max(loopEntries, other.loopEntries));
    }

    Figures forItems(long maxItems) {
      long items = Math.min(maxItems, LARGEST_FACTOR);
      return new Figures(items * executions, items * concurrency, items * loopEntries);
    }

    Figures repeated(long maxIterations) {
      long rounds = Math.min(maxIterations, LARGEST_FACTOR);
      return new Figures(rounds * executions, concurrency, rounds * (1 + loopEntries));
    }

    Optional<String> excess() {
      if (executions > MAX_EXECUTIONS) {
        return Optional.of(MAX_EXECUTIONS + " executions");
      }
      if (concurrency > MAX_CONCURRENCY) {
        return Optional.of(MAX_CONCURRENCY + " executions at once");
      }
      return loopEntries > MAX_LOOP_ENTRIES
          ? Optional.of(MAX_LOOP_ENTRIES + " loop entries")
          : Optional.empty();
    }
  }

  private final Outline outline;
  private final Report report;

  BoundsPass(Outline outline, Report report) {
    this.outline = outline;
    this.report = report;
  }

  /** The bounds. They are valid only if no pass reports an error. */
  Optional<Bounds> bounds(List<String> order) {
    SortedMap<String, Long> attempts = new TreeMap<>();
    List<FieldPath> loops = new ArrayList<>();
    for (Site site : outline.sites()) {
      if (site.node instanceof Executable executable) {
        attempts.put(site.name(), executable.attempts());
      } else if (site.node instanceof Loop) {
        loops.add(new FieldPath(List.of(site.name())));
      }
    }
    return figures(outline.root())
        .map(
            root ->
                new Bounds(
                    loops.isEmpty()
                        ? new Bounds.Acyclic(order)
                        : new Bounds.Bounded(List.copyOf(loops), root.loopEntries()),
                    Math.max(1, root.executions()),
                    Math.max(1, root.concurrency()),
                    Collections.unmodifiableSortedMap(attempts)));
  }

  /** Empty for a node over a ceiling, so that its ancestors do not report the same error again. */
  private Optional<Figures> figures(Site site) {
    List<Site> children = site.children;
    if (site.node instanceof Seq) {
      return capped(combined(children, Figures::then), site, "children");
    }
    if (site.node instanceof Par) {
      return capped(combined(children, Figures::beside), site, "branches");
    }
    if (site.node instanceof MapOver map) {
      return figures(children.get(0))
          .flatMap(body -> capped(body.forItems(map.maxItems()), site, "maxItems"));
    }
    if (site.node instanceof Loop loop) {
      return figures(children.get(0))
          .flatMap(body -> capped(body.repeated(loop.maxIterations()), site, "maxIterations"));
    }
    if (site.node instanceof Choice choice) {
      int guarded = choice.branches().size();
      Figures branches = combined(children.subList(0, guarded), Figures::or);
      return choice.otherwise() == null
          ? Optional.of(branches)
          : figures(children.get(guarded)).map(branches::or);
    }
    return Optional.of(site.node instanceof Executable ? new Figures(1, 1, 0) : Figures.NONE);
  }

  private Figures combined(List<Site> sites, BinaryOperator<Figures> combine) {
    Figures total = Figures.NONE;
    for (Site site : sites) {
      total = combine.apply(total, figures(site).orElse(Figures.NONE));
    }
    return total;
  }

  private Optional<Figures> capped(Figures figures, Site site, String field) {
    Optional<String> excess = figures.excess();
    excess.ifPresent(
        ceiling ->
            report.add(
                CEILING_EXCEEDED, site.path().field(field), "a run could exceed " + ceiling));
    return excess.isPresent() ? Optional.empty() : Optional.of(figures);
  }
}
