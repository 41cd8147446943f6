package dev.docket.maintenance;

import dev.docket.api.AdminCommand;
import dev.docket.identity.Actor;
import java.util.List;

/**
 * Ends a rolling upgrade: puts every log in the newest format of the node that gets it. Older
 * releases can then no longer open them. It is refused while a node of one is running.
 */
public record RaiseFormat(Actor actor) implements AdminCommand<RaiseFormat.Result> {
  /**
   * The format that is now in force.
   *
   * @param raised the logs that were in an older one
   */
  public record Result(int format, List<String> raised) {}
}
