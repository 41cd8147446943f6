package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.execution.ExecutionView;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.deployment.Program;
import java.util.function.LongFunction;

/**
 * Finds the program that planned an effect, which still defines its {@code while} and its returns
 * after later deployments.
 *
 * @param earlier gives the program of a generation that is no longer in force
 */
public record EffectPrograms(ExecutionView view, LongFunction<Program> earlier) {
  Program current() {
    return view.program();
  }

  Program of(long generation) {
    return generation == current().generation() ? current() : earlier.apply(generation);
  }

  ActionDeclaration action(long generation, String name) {
    return requireNonNull(of(generation).blueprint().actions().get(name));
  }
}
