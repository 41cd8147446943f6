package dev.docket.internal.effect;

import static java.util.Objects.requireNonNull;

import dev.docket.internal.action.execution.ExecutionView;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.deployment.Program;

/**
 * Finds the program that planned an effect, which still defines its {@code while} and its returns
 * after later deployments.
 */
public record EffectPrograms(ExecutionView view) {
  Program current() {
    return view.program();
  }

  Program of(long generation) {
    return view.program(generation);
  }

  ActionDeclaration action(long generation, String name) {
    return requireNonNull(of(generation).blueprint().actions().get(name));
  }
}
