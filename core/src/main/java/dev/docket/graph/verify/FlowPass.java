package dev.docket.graph.verify;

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
import java.util.List;
import java.util.Optional;

/**
 * Walks the tree in execution order, checking data flow and control flow together, since each
 * depends on the other. Walking a node leaves {@link Definitions} as it was: the node's writes come
 * back in its {@link Exit}, for the parent to apply, merge or forget.
 */
final class FlowPass {
  private final Analysis analysis;
  private final PayloadType initialInput;
  private final ChoiceFlow choices;
  private final ParFlow pars;

  FlowPass(Outline outline, PayloadType initialInput, Types types, Report report, Budget budget) {
    this.analysis = Analysis.of(outline, initialInput, types, report, budget);
    this.initialInput = initialInput;
    this.pars = new ParFlow(analysis);
    this.choices = new ChoiceFlow(analysis, pars);
  }

  void check() {
    Site root = analysis.outline().root();
    if (walk(root, Condition.ALWAYS, Facts.atStart(), new Scope(initialInput, null, List.of()))
        .fallsThrough()) {
      analysis
          .report()
          .add(
              REACHABILITY,
              Report.ROOT,
              "a run can end without reaching succeed or fail",
              root.name());
    }
  }

  /**
   * Checks a node and all below it.
   *
   * @param entered when control passes from the node's parent to the node
   */
  Exit walk(Site site, Condition entered, Facts facts, Scope scope) {
    analysis.budget().steps(analysis.outline().sites().size() / Byte.SIZE);
    analysis.control().entered(site, entered);
    if (site.node instanceof Executable executable) {
      return executable(site, executable, facts, scope);
    }
    if (site.node instanceof Group group) {
      new GroupEntry(analysis, facts, scope).check(site, group);
      Exit inside = inside(site, facts, scope.withState(group.state()));
      return new Promotion(analysis, site, group, scope).leave(facts, inside);
    }
    if (site.node instanceof Succeed succeed) {
      new Bindings(analysis, site, facts, scope)
          .checkPayload(succeed.output(), "output", succeed.bindings(), "bindings");
    }
    return Exit.withoutWrites(facts.afterRunning(site), Condition.NEVER);
  }

  private Exit inside(Site site, Facts facts, Scope scope) {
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
  private Exit executable(Site site, Executable node, Facts facts, Scope scope) {
    var bindings = new Bindings(analysis, site, facts, scope);
    bindings.checkPayload(node.input(), "input", node.inputBindings(), "inputBindings");
    List<Write> writes = bindings.checkWrites(node.writeBindings());
    var possible = new PossibleWrites();
    writes.forEach(
        write ->
            possible.add(write.target(), analysis.types().intern(requireNonNull(write.type()))));
    analysis.pending().put(site.id(), writes);
    Facts after = facts.afterRunning(site).suspecting(site);
    return new Exit(
        writes.isEmpty() ? after : after.awaiting(site), Condition.ALWAYS, List.of(), possible);
  }

  private Exit seq(Site site, Facts entry, Scope scope) {
    int mark = analysis.definitions().mark();
    var possible = new PossibleWrites();
    Facts facts = entry;
    Condition completion = Condition.ALWAYS;
    String deadEnd = null;
    for (Site child : site.children) {
      if (deadEnd != null) {
        analysis
            .report()
            .add(
                REACHABILITY,
                child.path(),
                "no run gets past " + deadEnd + " to this node",
                child.name(),
                site.name());
      }
      Exit exit = walk(child, completion, facts, scope);
      facts = exit.facts();
      analysis.definitions().apply(exit.writes());
      possible.addAll(exit.possible());
      if (!exit.fallsThrough()) {
        deadEnd = deadEnd == null ? child.name() : deadEnd;
        completion = Condition.NEVER;
      } else if (!completion.isNever()) {
        completion =
            analysis.cases().testCompletion(completion.and(exit.completion()), site.path());
      }
    }
    return new Exit(facts, completion, analysis.definitions().rewind(mark), possible);
  }

  private Exit loop(Site site, Loop loop, Facts entry, Scope scope) {
    Exit body = walk(site.children.get(0), Condition.ALWAYS, entry, scope);
    if (loop.until() != null) {
      checkUntil(site, loop.until(), entry, body.facts());
    }
    return body;
  }

  private void checkUntil(Site loop, Guard until, Facts entry, Facts afterBody) {
    DiagnosticPath at = loop.path().field("until");
    Optional<Condition> exit =
        GuardCheck.check(analysis, until, at, LOOP_EXIT_SATISFIABILITY, afterBody::hasRun);
    for (String name : GuardCheck.namesIn(until)) {
      Site named = analysis.outline().find(name);
      if (named == null || !isVerifier(named) || !afterBody.hasRun(named) || entry.hasRun(named)) {
        String message = name + " is not a verifier that is certain to run in the loop's body";
        analysis.report().add(LOOP_EXIT_SATISFIABILITY, at, message, name, loop.name());
      }
    }
    if (exit.isPresent()
        && analysis
            .cases()
            .list(exit.get(), at)
            .filter(cases -> cases.allows(exit.get()))
            .isEmpty()) {
      analysis
          .report()
          .add(LOOP_EXIT_SATISFIABILITY, at, "no outcome is known to end the loop", loop.name());
    }
  }

  private static boolean isVerifier(Site site) {
    return site.node instanceof Executable node && node.verifier() != null;
  }

  /**
   * A map may have no items, so no node of its body is certain to have run, and the body cannot
   * stop the flow.
   */
  private Exit map(Site site, MapOver map, Facts entry, Scope scope) {
    DiagnosticPath at = site.path().field("over");
    PayloadType over = new Bindings(analysis, site, entry, scope).read(map.over(), at);
    PayloadType item = over instanceof ArrayType array ? array.items() : null;
    if (over != null && item == null) {
      analysis.report().add(SCHEMA_SAFETY, at, map.over().path() + " is not an array", site.name());
    }
    var slots = new Scope.Slots(site, Promotion.slotsOf(map), analysis.definitions().mark());
    slots.paths().forEach(analysis.definitions()::conceal);
    Exit body = walk(site.children.get(0), Condition.ALWAYS, entry, scope.inBody(item, slots));
    analysis.definitions().rewind(slots.mark());
    Facts last = body.facts();
    var facts =
        new Facts(
            entry.ran(),
            Bits.union(entry.suspect(), last.suspect()),
            last.hidden(),
            Bits.union(entry.pending(), last.pending()));
    return new Exit(facts, Condition.ALWAYS, body.writes(), body.possible());
  }
}
