package dev.docket.admission;

import dev.docket.api.Command;
import dev.docket.identity.Actor;
import java.util.function.BooleanSupplier;

/**
 * A command that its sender may cancel. The signal is read on the writer's thread just before the
 * commit, so it must not block. Cancelling after the commit undoes nothing.
 */
public record Cancellable<R>(Mutation<R> command, BooleanSupplier cancelled) implements Command<R> {
  @Override
  public Actor actor() {
    return command.actor();
  }
}
