package dev.docket.internal.blueprint.check;

import dev.docket.internal.blueprint.grammar.Declaration;
import dev.docket.internal.blueprint.grammar.Grammar;
import dev.docket.internal.blueprint.link.CompiledProgram;
import dev.docket.internal.blueprint.link.LocatedExpression;

/** Checks the declared types of functions, and where those written in Java are called. */
final class FunctionChecks {
  private FunctionChecks() {}

  static void run(CompiledProgram program) {
    program.expressions().all().forEach(FunctionChecks::checkPlace);
    for (Declaration module : program.symbols().modules().values()) {
      for (Declaration function : module.children("functions")) {
        if (function.has("is") && function.value("is") == null) {
          function.error("The " + function + " needs an expression under 'is'.");
        }
        function.walk(
            each ->
                each.forbid("does not apply to a function", "allow", "personal", "renamedChoices"));
        function
            .children("returns")
            .forEach(returns -> returns.walk(each -> checkResult(each, function)));
      }
    }
  }

  /** What is read through an instance from Java or in a row could not be traced to a path. */
  private static void checkResult(Declaration type, Declaration function) {
    if (function.has("use") && "file".equals(type.string("type"))) {
      type.errorInValue("type", "Java cannot return a file: files are uploaded.");
    }
    if (type.grammar() == Grammar.INPUT || function.has("use")) {
      type.walk(
          each -> {
            if ("ref".equals(each.string("type"))) {
              each.errorInValue(
                  "type",
                  "Neither Java nor a row can return an instance. Return its id, as a string.");
            }
          });
    }
  }

  private static void checkPlace(LocatedExpression located) {
    if (located.scope().isDecided()) {
      return;
    }
    located
        .expression()
        .parts()
        .filter(part -> part.function() != null && !part.boundFunctions().isEmpty())
        .findFirst()
        .ifPresent(
            call ->
                located.error(
                    call.offset(),
                    "%s cannot call %s, which is written in Java, since no record would keep its answer. Call it in an action, and store the result."
                        .formatted(located.scope().place(), call.boundFunctions().get(0))));
  }
}
