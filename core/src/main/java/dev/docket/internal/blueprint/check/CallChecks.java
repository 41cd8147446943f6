package dev.docket.internal.blueprint.check;

import static java.util.Objects.requireNonNull;

import dev.docket.identity.Roles;
import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.grammar.SourceString;
import dev.docket.internal.blueprint.grammar.Spelling;
import dev.docket.internal.blueprint.link.CallSite;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.link.DependencyGraph;
import dev.docket.internal.blueprint.symbol.SymbolTable;
import dev.docket.internal.blueprint.symbol.SymbolTable.ActionSymbol;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks that calls from one action to another can succeed, and that chains of them end. */
final class CallChecks {
  /** The longest chain of {@code then} calls below the requested action. */
  private static final int MAX_DEPTH = 16;

  /** The variables of an action, which the element of an {@code each} must not hide. */
  private static final Set<String> RESERVED =
      Set.of("self", "before", "input", "config", "params", "actor", "now", "today");

  private CallChecks() {}

  static void run(CompiledProgram program) {
    SymbolTable symbols = program.symbols();
    for (ActionSymbol action : symbols.actions().values()) {
      action.declared().children("then").forEach(CallChecks::checkLoop);
    }
    for (CallSite call : program.calls()) {
      Declaration callee = call.callee().declared();
      if (!isStep(call)
          && callee.strings("roles").stream().noneMatch(role -> isSystem(role.text(), symbols))) {
        String message = "%s sends this, so %s must list it under 'roles'.";
        call.declared().errorInValue("action", message.formatted(Roles.SYSTEM, callee.token()));
      }
      if (callee.children("evidence").stream().anyMatch(evidence -> !evidence.mentions("when"))) {
        String message = callee.token() + " always needs evidence, which only a caller can send.";
        call.declared().errorInValue("action", message);
      }
    }
    checkCallGraph(program.calls().stream().filter(CallChecks::isStep).toList(), symbols);
  }

  private static boolean isStep(CallSite call) {
    return call.declared().grammar() == Grammar.STEP;
  }

  /** A misspelling of the role is accepted here, because it is reported elsewhere. */
  private static boolean isSystem(String role, SymbolTable symbols) {
    return symbols.roles().contains(role)
        ? role.equals(Roles.SYSTEM)
        : Spelling.nearest(role, List.of(Roles.SYSTEM)) != null;
  }

  private static void checkLoop(Declaration step) {
    if (!step.mentions("each")) {
      step.forbid("goes with 'each'", "as", "while");
    }
    SourceString name = step.text("as");
    if (name == null) {
      return;
    }

    NameRule.IDENTIFIER.check(name, step);
    if (RESERVED.contains(name.text())) {
      step.error(name.position(), "The name " + name.quoted() + " is reserved in expressions.");
    }
  }

  private static void checkCallGraph(List<CallSite> steps, SymbolTable symbols) {
    var graph = new DependencyGraph();
    Map<List<String>, Declaration> firstSteps = new HashMap<>();
    for (CallSite step : steps) {
      String caller = requireNonNull(step.caller()).name();
      graph.add(caller, step.callee().name());
      firstSteps.putIfAbsent(List.of(caller, step.callee().name()), step.declared());
    }
    DependencyGraph.Sorted sorted = graph.sort();
    for (List<String> cycle : sorted.cycles()) {
      String message =
          "Actions call each other in a cycle through 'then': %s."
              .formatted(String.join(" -> ", cycle));
      requireNonNull(firstSteps.get(cycle.subList(0, 2))).errorInValue("action", message);
    }
    for (Map.Entry<String, Integer> depth : sorted.depths().entrySet()) {
      if (depth.getValue() == MAX_DEPTH + 1) {
        requireNonNull(symbols.actions().get(depth.getKey()))
            .declared()
            .errorInValue("then", "Calls through 'then' go at most " + MAX_DEPTH + " deep.");
      }
    }
  }
}
