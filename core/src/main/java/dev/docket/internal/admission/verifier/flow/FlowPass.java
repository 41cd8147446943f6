package dev.docket.internal.admission.verifier.flow;

import static dev.docket.graph.Diagnostic.Code.LOOP_EXIT_SATISFIABILITY;
import static dev.docket.graph.Diagnostic.Code.REACHABILITY;
import static dev.docket.graph.Diagnostic.Code.SCHEMA_SAFETY;
import static java.util.Objects.requireNonNull;

import dev.docket.graph.DiagnosticPath;
import dev.docket.graph.GraphNode.Choice;
import dev.docket.graph.GraphNode.Executable;
import dev.docket.graph.GraphNode.Group;
import dev.docket.graph.GraphNode.Loop;
import dev.docket.graph.GraphNode.MapOver;
import dev.docket.graph.GraphNode.Par;
import dev.docket.graph.GraphNode.Succeed;
import dev.docket.graph.Guard;
import dev.docket.graph.PayloadType;
import dev.docket.graph.PayloadType.ArrayType;
import dev.docket.internal.admission.verifier.cases.BitSets;
import dev.docket.internal.admission.verifier.cases.Condition;
import dev.docket.internal.admission.verifier.support.DiagnosticReport;
import dev.docket.internal.admission.verifier.support.NodeSite;
import dev.docket.internal.admission.verifier.support.PassContext;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Walks the tree in execution order, checking data flow and control flow together, since each
 * depends on the other. Walking a node leaves {@link DefinitionStack} as it was: the node's writes
 * come back in its {@link ExitState}, for the parent to apply, merge or forget.
 */
public final class FlowPass {
  private final FlowContext context;
  private final PayloadType initialInput;
  private final ChoiceAnalyzer choices;
  private final ParAnalyzer pars;

  public FlowPass(PassContext shared) {
    this.context = FlowContext.of(shared);
    this.initialInput = shared.graph().initialInput();
    this.pars = new ParAnalyzer(context);
    this.choices = new ChoiceAnalyzer(context, pars);
  }

  public void check() {
    NodeSite root = context.nodeIndex().root();
    var scope = new StateScope(initialInput, null, List.of());
    if (walk(root, Condition.ALWAYS, FlowFacts.atStart(), scope).fallsThrough()) {
      String message = "a run can end without reaching succeed or fail";
      context.error(REACHABILITY, DiagnosticReport.ROOT, message, root.name());
    }
  }

  /**
   * Checks a node and all below it.
   *
   * @param entered when control passes from the node's parent to the node
   */
  ExitState walk(NodeSite site, Condition entered, FlowFacts facts, StateScope scope) {
    context.budget().chargeSteps(context.nodeIndex().sites().size() / Byte.SIZE);
    context.control().recordEntry(site, entered);
    if (site.node instanceof Executable executable) {
      return executable(site, executable, facts, scope);
    }
    if (site.node instanceof Group group) {
      new GroupEntryChecker(context, facts, scope).check(site, group);
      ExitState inside = inside(site, facts, scope.withState(group.state()));
      return new PromotionChecker(context, site, group, scope).leave(facts, inside);
    }
    if (site.node instanceof Succeed succeed) {
      new BindingChecker(context, site, facts, scope)
          .checkPayload(succeed.output(), "output", succeed.bindings(), "bindings");
    }
    return ExitState.withoutWrites(facts.afterRunning(site), Condition.NEVER);
  }

  private ExitState inside(NodeSite site, FlowFacts facts, StateScope scope) {
    if (site.node instanceof Choice choice) {
      return choices.walk(this, site, choice, facts, scope);
    }
    if (site.node instanceof Par par) {
      return pars.walk(this, site, par, facts, scope);
    }
    if (site.node instanceof Loop loop) {
      return loop(site, loop, facts, scope);
    }
    return site.node instanceof MapOver map
        ? map(site, map, facts, scope)
        : seq(site, facts, scope);
  }

  /** A failure does not stop the flow, so the node's writes wait until a choice rules one out. */
  private ExitState executable(NodeSite site, Executable node, FlowFacts facts, StateScope scope) {
    var bindings = new BindingChecker(context, site, facts, scope);
    bindings.checkPayload(node.input(), "input", node.inputBindings(), "inputBindings");
    List<StateWrite> writes = bindings.checkWrites(node.writeBindings());
    var possible = new PossibleWrites();
    writes.forEach(
        write ->
            possible.add(write.target(), context.types().intern(requireNonNull(write.type()))));
    context.pending().put(site.id(), writes);
    FlowFacts after = facts.afterRunning(site).withSuspect(site);
    FlowFacts exit = writes.isEmpty() ? after : after.withPendingWrites(site);
    return new ExitState(exit, Condition.ALWAYS, List.of(), possible);
  }

  private ExitState seq(NodeSite site, FlowFacts entry, StateScope scope) {
    int mark = context.definitions().mark();
    var possible = new PossibleWrites();
    FlowFacts facts = entry;
    Condition completion = Condition.ALWAYS;
    String deadEnd = null;
    for (NodeSite child : site.children) {
      if (deadEnd != null) {
        String message = "no run gets past " + deadEnd + " to this node";
        context.error(REACHABILITY, child.path(), message, child.name(), site.name());
      }
      ExitState exit = walk(child, completion, facts, scope);
      facts = exit.facts();
      context.definitions().apply(exit.writes());
      possible.addAll(exit.possible());
      if (!exit.fallsThrough()) {
        deadEnd = deadEnd == null ? child.name() : deadEnd;
        completion = Condition.NEVER;
      } else if (!completion.isNever()) {
        completion = context.cases().testCompletion(completion.and(exit.completion()), site.path());
      }
    }
    return new ExitState(facts, completion, context.definitions().rewind(mark), possible);
  }

  private ExitState loop(NodeSite site, Loop loop, FlowFacts entry, StateScope scope) {
    ExitState body = walk(site.children.get(0), Condition.ALWAYS, entry, scope);
    if (loop.until() != null) {
      checkUntil(site, loop.until(), entry, body.facts());
    }
    return body;
  }

  private void checkUntil(NodeSite loop, Guard until, FlowFacts entry, FlowFacts afterBody) {
    DiagnosticPath at = loop.path().field("until");
    Optional<Condition> exit =
        GuardCompiler.compile(context, until, at, LOOP_EXIT_SATISFIABILITY, afterBody::hasRun);
    for (String name : GuardCompiler.namesIn(until)) {
      NodeSite named = context.nodeIndex().find(name);
      if (named == null || !isVerifier(named) || !afterBody.hasRun(named) || entry.hasRun(named)) {
        String message = name + " is not a verifier that is certain to run in the loop's body";
        context.error(LOOP_EXIT_SATISFIABILITY, at, message, name, loop.name());
      }
    }
    if (exit.isPresent() && !isPossible(exit.get(), at)) {
      context.error(
          LOOP_EXIT_SATISFIABILITY, at, "no outcome is known to end the loop", loop.name());
    }
  }

  private boolean isPossible(Condition condition, DiagnosticPath at) {
    return context
        .cases()
        .enumerate(condition, at)
        .filter(all -> all.allows(condition))
        .isPresent();
  }

  private static boolean isVerifier(NodeSite site) {
    return site.node instanceof Executable node && node.verifier() != null;
  }

  /**
   * A map may have no items, so no node of its body is certain to have run, and the body cannot
   * stop the flow.
   */
  private ExitState map(NodeSite site, MapOver map, FlowFacts entry, StateScope scope) {
    DiagnosticPath at = site.path().field("over");
    PayloadType over = new BindingChecker(context, site, entry, scope).read(map.over(), at);
    PayloadType item = over instanceof ArrayType array ? array.items() : null;
    if (over != null && item == null) {
      context.error(SCHEMA_SAFETY, at, map.over().path() + " is not an array", site.name());
    }
    var slots =
        new StateScope.Slots(site, PromotionChecker.slotsOf(map), context.definitions().mark());
    slots.paths().forEach(context.definitions()::undefine);
    ExitState body = walk(site.children.get(0), Condition.ALWAYS, entry, scope.inBody(item, slots));
    context.definitions().rewind(slots.mark());
    FlowFacts last = body.facts();
    BitSet suspect = BitSets.union(entry.suspect(), last.suspect());
    BitSet pending = BitSets.union(entry.pending(), last.pending());
    var facts = new FlowFacts(entry.ran(), suspect, last.hidden(), pending);
    return new ExitState(facts, Condition.ALWAYS, body.writes(), body.possible());
  }
}
