package dev.docket.internal.action.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.action.ActionCommand;
import dev.docket.action.ActionRequest;
import dev.docket.internal.deployment.Renames;
import dev.docket.internal.json.Json;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A request as it is decided and kept in its seed: aliases resolved, and each document replaced by
 * its digest.
 *
 * @param first the index of the first command to decide; above 0 when resuming
 */
public record Submission(
    List<Command> commands,
    ActionRequest.Atomicity atomicity,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) int first,
    @Nullable Long maxWrites) {

  /** The same request with other commands. */
  public Submission withCommands(List<Command> commands) {
    return new Submission(commands, atomicity, first, maxWrites);
  }

  /** One command. The action's name is the full one, unless the program has no such action. */
  public record Command(
      String action,
      @Nullable String id,
      @Nullable Long ifVersion,
      ObjectNode payload,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, Document> evidence) {

    /** The same command in another program's names. */
    public Command translate(Renames renames) {
      ActionCommand renamed = renames.command(ActionAliases.normalise(action), id, payload);
      return new Command(renamed.action(), id, ifVersion, Json.tree(renamed.payload()), evidence);
    }
  }

  /** What a decision knows of a piece of evidence. */
  public record Document(String mediaType, String sha256, long bytes) {}
}
