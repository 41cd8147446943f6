package dev.docket.internal.admission.verifier.flow;

import static dev.docket.graph.Diagnostic.Code.UNDEFINED_READ;

import dev.docket.graph.ControlSelector;
import dev.docket.graph.Diagnostic;
import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.Guard;
import dev.docket.internal.admission.verifier.cases.Condition;
import dev.docket.internal.admission.verifier.cases.SelectorTerm;
import dev.docket.internal.admission.verifier.support.NodeSite;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a guard's selectors and labels are valid at its place in the graph, and compiles it
 * to a condition.
 */
public record GuardCompiler(
    FlowContext context,
    DiagnosticPath guardPath,
    Diagnostic.Code code,
    Predicate<NodeSite> nameable) {

  /**
   * The guard's condition, or empty if it has an error.
   *
   * @param code the code under which errors in this guard are reported
   * @param nameable the nodes that have an outcome by the time the guard is tested
   */
  static Optional<Condition> compile(
      FlowContext context,
      Guard guard,
      DiagnosticPath path,
      Diagnostic.Code code,
      Predicate<NodeSite> nameable) {
    int errorsBefore = context.report().size();
    Condition condition = new GuardCompiler(context, path, code, nameable).condition(guard, path);
    return context.report().size() == errorsBefore ? Optional.of(condition) : Optional.empty();
  }

  /** The node that each selector names, repeats included. */
  public static List<String> namesIn(Guard guard) {
    List<String> names = new ArrayList<>();
    guard.visit(part -> part.ownSelectors().forEach(selector -> names.add(selector.name())));
    return names;
  }

  private Condition condition(Guard guard, DiagnosticPath path) {
    if (guard instanceof Guard.In in) {
      SelectorTerm term = resolve(in.value(), false);
      return term == null ? Condition.NEVER : shows(term, in.labels(), 1, path);
    }
    if (guard instanceof Guard.KOfN some) {
      return kOfN(some, path);
    }
    if (guard instanceof Guard.KOfMap items) {
      return kOfMap(items, path);
    }
    if (guard instanceof Guard.Not not) {
      return Condition.not(condition(not.guard(), path.field("guard")));
    }
    List<Condition> operands = new ArrayList<>();
    for (Guard operand : guard.operands()) {
      operands.add(condition(operand, path.field("guards").index(operands.size())));
    }
    return guard instanceof Guard.All ? Condition.all(operands) : Condition.any(operands);
  }

  private @Nullable SelectorTerm resolve(ControlSelector selector, boolean overItems) {
    String name = selector.name();
    NodeSite site = context.nodeIndex().find(name);
    boolean available =
        site != null
            && (nameable.test(site) || (overItems && site.map != null && nameable.test(site.map)));
    if (!available) {
      context.error(
          UNDEFINED_READ, guardPath, name + " is not certain to have run before this guard", name);
    }
    SelectorTerm term = context.terms().of(selector);
    if (term == null) {
      String source = selector.source().name().toLowerCase(Locale.ROOT);
      String field = selector.field() == null ? "without a field" : "named " + selector.field();
      reportError(guardPath, "%s has no %s outcome %s".formatted(name, source, field), name);
    }
    return term;
  }

  private Condition shows(SelectorTerm term, Set<String> labels, long count, DiagnosticPath path) {
    BitSet indexes = term.indexesOf(labels);
    if (indexes.cardinality() < labels.size()) {
      Set<String> foreign = new TreeSet<>(labels);
      indexes.stream().forEach(index -> foreign.remove(term.labels.get(index)));
      String name = term.node.name();
      reportError(
          path.field("labels"), name + " never shows the label " + foreign.iterator().next(), name);
    }
    return context.terms().shows(term, indexes, count);
  }

  private Condition kOfN(Guard.KOfN guard, DiagnosticPath path) {
    if (guard.count() > guard.values().size()) {
      reportError(
          path.field("count"),
          "the count is above the number of selectors, " + guard.values().size());
    }
    Set<String> foreign = new TreeSet<>(guard.labels());
    Map<SelectorTerm, Condition> tests = new HashMap<>();
    List<Condition> operands = new ArrayList<>();
    for (ControlSelector selector : guard.values()) {
      SelectorTerm term = resolve(selector, false);
      if (term != null) {
        operands.add(
            tests.computeIfAbsent(term, unseen -> showsShared(term, guard.labels(), foreign)));
        if (operands.get(operands.size() - 1).isNever()) {
          reportError(
              path.field("labels"),
              selector.name() + " never shows any of these labels",
              selector.name());
        }
      }
    }
    if (!foreign.isEmpty()) {
      String[] nodes = namesIn(guard).toArray(String[]::new);
      reportError(
          path.field("labels"),
          "no selector ever shows the label " + foreign.iterator().next(),
          nodes);
    }
    return Condition.atLeast(guard.count(), operands);
  }

  /** Tests for the labels that the term has, and removes those from {@code foreign}. */
  private Condition showsShared(SelectorTerm term, Set<String> labels, Set<String> foreign) {
    BitSet indexes = term.indexesOf(labels);
    context.budget().chargeLookups(2L * Math.min(labels.size(), term.labels.size()));
    indexes.stream().forEach(index -> foreign.remove(term.labels.get(index)));
    return indexes.isEmpty() ? Condition.NEVER : context.terms().shows(term, indexes, 1);
  }

  private Condition kOfMap(Guard.KOfMap guard, DiagnosticPath path) {
    String name = guard.value().name();
    SelectorTerm term = resolve(guard.value(), true);
    NodeSite site = context.nodeIndex().find(name);
    if (site == null || site.map == null) {
      reportError(path.field("value"), name + " is not inside a map", name);
    } else if (guard.count() > ((MapOver) site.map.node).maxItems()) {
      reportError(
          path.field("count"), "the count is above the maxItems of " + site.map.name(), name);
    }
    return term == null
        ? Condition.NEVER
        : shows(context.terms().counted(term), guard.labels(), guard.count(), path);
  }

  private void reportError(DiagnosticPath path, String message, String... related) {
    context.error(code, path, message, related);
  }
}
