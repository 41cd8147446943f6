package dev.docket.internal.admission.verifier;

import static dev.docket.graph.Diagnostic.Code.CEILING_EXCEEDED;

import dev.docket.graph.Bounds;
import dev.docket.graph.FieldPath;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Loop;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.GraphNode.Seq;
import dev.docket.internal.admission.verifier.support.DiagnosticReport;
import dev.docket.internal.admission.verifier.support.NodeIndex;
import dev.docket.internal.admission.verifier.support.NodeSite;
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
record BoundsPass(NodeIndex nodeIndex, DiagnosticReport report) {
  private static final long MAX_EXECUTIONS = 65_536;
  private static final long MAX_CONCURRENCY = 1024;
  private static final long MAX_LOOP_ENTRIES = 65_536;

  /**
   * Factors are capped here so that products cannot overflow. A larger one would exceed every
   * ceiling too.
   */
  private static final long LARGEST_FACTOR = 1 << 20;

  private record Maxima(long executions, long concurrency, long loopEntries) {
    static final Maxima NONE = new Maxima(0, 0, 0);

    Maxima then(Maxima next) {
      return new Maxima(
          executions + next.executions,
          Math.max(concurrency, next.concurrency),
          loopEntries + next.loopEntries);
    }

    Maxima inParallel(Maxima other) {
      return new Maxima(
          executions + other.executions,
          concurrency + other.concurrency,
          loopEntries + other.loopEntries);
    }

    Maxima or(Maxima other) {
      return new Maxima(
          Math.max(executions, other.executions),
          Math.max(concurrency, other.concurrency),
          Math.max(loopEntries, other.loopEntries));
    }

    Maxima forItems(long maxItems) {
      long items = Math.min(maxItems, LARGEST_FACTOR);
      return new Maxima(items * executions, items * concurrency, items * loopEntries);
    }

    Maxima repeated(long maxIterations) {
      long rounds = Math.min(maxIterations, LARGEST_FACTOR);
      return new Maxima(rounds * executions, concurrency, rounds * (1 + loopEntries));
    }

    Optional<String> exceededCeiling() {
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

  /** The bounds. They are valid only if no pass reports an error. */
  Optional<Bounds> bounds(List<String> order) {
    SortedMap<String, Long> attempts = new TreeMap<>();
    List<FieldPath> loops = new ArrayList<>();
    for (NodeSite site : nodeIndex.sites()) {
      if (site.node instanceof Executable executable) {
        attempts.put(site.name(), executable.attempts());
      } else if (site.node instanceof Loop) {
        loops.add(new FieldPath(List.of(site.name())));
      }
    }
    return maxima(nodeIndex.root())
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
  private Optional<Maxima> maxima(NodeSite site) {
    List<NodeSite> children = site.children;
    if (site.node instanceof Seq) {
      return withinCeilings(combined(children, Maxima::then), site, "children");
    }
    if (site.node instanceof Par) {
      return withinCeilings(combined(children, Maxima::inParallel), site, "branches");
    }
    if (site.node instanceof MapOver map) {
      return maxima(children.get(0))
          .flatMap(body -> withinCeilings(body.forItems(map.maxItems()), site, "maxItems"));
    }
    if (site.node instanceof Loop loop) {
      return maxima(children.get(0))
          .flatMap(
              body -> withinCeilings(body.repeated(loop.maxIterations()), site, "maxIterations"));
    }
    if (site.node instanceof Choice choice) {
      int guarded = choice.branches().size();
      Maxima branches = combined(children.subList(0, guarded), Maxima::or);
      return choice.otherwise() == null
          ? Optional.of(branches)
          : maxima(children.get(guarded)).map(branches::or);
    }
    return Optional.of(site.node instanceof Executable ? new Maxima(1, 1, 0) : Maxima.NONE);
  }

  private Maxima combined(List<NodeSite> sites, BinaryOperator<Maxima> combine) {
    Maxima total = Maxima.NONE;
    for (NodeSite site : sites) {
      total = combine.apply(total, maxima(site).orElse(Maxima.NONE));
    }
    return total;
  }

  private Optional<Maxima> withinCeilings(Maxima maxima, NodeSite site, String field) {
    Optional<String> excess = maxima.exceededCeiling();
    excess.ifPresent(
        ceiling ->
            report.add(
                CEILING_EXCEEDED, site.path().field(field), "a run could exceed " + ceiling));
    return excess.isPresent() ? Optional.empty() : Optional.of(maxima);
  }
}
