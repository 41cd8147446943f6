package dev.docket.admission;

import dev.docket.api.Command;
import dev.docket.identity.Actor;
import java.util.function.BooleanSupplier;

/**
 * A command that its sender may give up on. The signal is read on the writer's thread just before
 * the commit, so it must answer at once. Raising it afterwards undoes nothing.
 */
public record Cancellable<R>(Mutation<R> command, BooleanSupplier cancelled) implements Command<R> {
  @Override
  public Actor actor() {
    return command.actor();
  }
}
