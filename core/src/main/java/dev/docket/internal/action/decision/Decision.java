package dev.docket.internal.action.decision;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.docket.action.ActionRecord;
import dev.docket.action.ActionResult;
import dev.docket.action.Status;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.context.ReturnScope;
import dev.docket.internal.blueprint.model.Row;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The result of deciding a request. It holds only what committed atomic units produced: a refused
 * unit leaves nothing but the error.
 *
 * @param results one for each committed command of the request, from {@link Submission#first} on
 * @param changes one for each version that an instance gains, in order
 * @param numbers the last number taken from each sequence used
 * @param affected the final row of every instance whose stored or computed values changed
 * @param separateUnits the rows that each command wrote, if more than one command was committed
 *     separately
 */
public record Decision(
    Status status,
    List<ActionResult> results,
    List<Change> changes,
    List<ActionRecord.Evidence> evidence,
    List<EmittedEvent> events,
    List<PlannedEffect> effects,
    Map<String, Long> numbers,
    List<Row> affected,
    List<AtomicUnit> separateUnits,
    @Nullable Problem error) {
  /** The rows that one atomic unit wrote, with the index of its last command. */
  public record AtomicUnit(int command, List<Row> rows) {}

  /** The decision of a request that met a fault or a time-out. */
  public static Decision failed(Problem fault) {
    return new Decision(
        Status.FAILED,
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        Map.of(),
        List.of(),
        List.of(),
        fault);
  }

  /** The atomic units that were committed, in order. */
  public List<AtomicUnit> units() {
    return separateUnits.isEmpty()
        ? List.of(new AtomicUnit(Integer.MAX_VALUE, affected))
        : separateUnits;
  }

  /** The {@link AtomicUnit#command} of the unit that a command belongs to. */
  public int unitOf(int command) {
    return separateUnits.isEmpty() ? Integer.MAX_VALUE : command;
  }

  /** A call in the program, with its id and payload evaluated. */
  public record EvaluatedCall(String action, @Nullable String id, ObjectNode payload) {}

  /**
   * One command's write. There is no {@code before} in a create, and {@code after} is a tombstone
   * in a delete.
   *
   * @param erases whether the instance is the subject of an erasure
   */
  public record Change(String action, @Nullable Row before, Row after, boolean erases) {
    public Change(String action, @Nullable Row before, Row after) {
      this(action, before, after, false);
    }
  }

  /**
   * A domain event that an action emitted.
   *
   * @param direct emitted by a command that the caller sent, and not through {@code then}
   */
  public record EmittedEvent(
      String name, String action, String id, ObjectNode payload, boolean direct) {}

  /**
   * An effect with its expressions evaluated.
   *
   * @param token of its declaration
   * @param command the index of the request's command that led to it
   * @param scope what its returns can read, if it has any: see {@link ReturnScope}
   * @param files the digests of the files in its payload, its {@code send} and its scope
   */
  public record PlannedEffect(
      String effectId,
      String name,
      String token,
      String action,
      String id,
      int command,
      String adapter,
      @Nullable String target,
      ObjectNode payload,
      Instant notBefore,
      int attempts,
      @Nullable EvaluatedCall send,
      @Nullable ObjectNode scope,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> files) {}
}
