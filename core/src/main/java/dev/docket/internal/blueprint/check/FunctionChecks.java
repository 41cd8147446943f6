package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.link.CompiledProgram;

/** Checks the declared types of functions for what no call could honour. */
final class FunctionChecks {
  private FunctionChecks() {}

  static void run(CompiledProgram program) {
    for (Declaration module : program.symbols().modules().values()) {
      for (Declaration function : module.children("functions")) {
        function.walk(
            each ->
                each.forbid("does not apply to a function", "allow", "personal", "renamedChoices"));
        function.children("returns").forEach(returns -> returns.walk(FunctionChecks::checkMember));
      }
    }
  }

  /** What is read through an instance in a row could not be traced to the instance's own path. */
  private static void checkMember(Declaration member) {
    if (member.grammar() == Grammar.INPUT) {
      member.walk(
          each -> {
            if ("ref".equals(each.string("type"))) {
              each.errorInValue(
                  "type", "A function's rows cannot hold a ref. Return its id, as a string.");
            }
          });
    }
  }
}
