package dev.docket.internal.admission.cluster;

import static java.util.Objects.requireNonNull;

import dev.docket.admission.AdmissionError;
import dev.docket.admission.ApplyGraph;
import dev.docket.admission.ClusterStatus;
import dev.docket.admission.DeleteCluster;
import dev.docket.admission.Mutation;
import dev.docket.admission.Operational;
import dev.docket.admission.Operational.DispatchState;
import dev.docket.admission.Phase;
import dev.docket.admission.ResubmitRun;
import dev.docket.admission.RetryRun;
import dev.docket.admission.StopRun;
import dev.docket.admission.UpdateRun;
import dev.docket.error.RefusedException;
import dev.docket.graph.CompiledGraph;
import dev.docket.graph.PayloadType;
import dev.docket.graph.WorkerDescriptor;
import dev.docket.internal.admission.cluster.ClusterCommand.AdmitGraph;
import dev.docket.internal.admission.cluster.ClusterState.Current;
import dev.docket.internal.admission.protocol.SequentialId;
import dev.docket.internal.json.Json;
import dev.docket.internal.request.ProtocolLimits;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The rules of the six mutating methods, with each one's checks in the protocol's order. Every
 * store decides by {@link #decide}, inside its commit.
 */
public record ClusterDecider(ClusterState state, ClusterStatus status, ClusterCommand command) {
  private static final List<String> STORED_APART = List.of("graph", "input", "replacementInput");

  /**
   * Decides a command. The protocol has resubmit and delete check for cancellation first, and every
   * other method last.
   *
   * @param earlier the receipt that its idempotency key already has, if any
   */
  public static ClusterOutcome decide(
      ClusterState state,
      ClusterCommand command,
      Optional<ClusterReceipt> earlier,
      boolean cancelled) {
    try {
      if (cancelled
          && (command.request() instanceof ResubmitRun
              || command.request() instanceof DeleteCluster)) {
        throw AdmissionError.CANCELLED.refusal();
      }
      if (earlier.isPresent()) {
        return ClusterOutcome.ofUsedKey(earlier.get(), command.fingerprint());
      }
      ClusterOutcome accepted = new ClusterDecider(state, state.status(), command).decideByMethod();
      if (cancelled) {
        throw AdmissionError.CANCELLED.refusal();
      }
      return accepted;
    } catch (RefusedException refused) {
      return new ClusterOutcome.Refused(refused.problem());
    }
  }

  private ClusterOutcome decideByMethod() {
    if (command instanceof AdmitGraph admit) {
      return apply(admit);
    }
    Mutation<?> request = command.request();
    if (request instanceof UpdateRun update) {
      return update(update);
    }
    if (request instanceof StopRun stop) {
      return stop(stop);
    }
    if (request instanceof ResubmitRun resubmit) {
      return resubmit(resubmit);
    }
    if (request instanceof DeleteCluster delete) {
      return delete(delete);
    }
    throw retry((RetryRun) request);
  }

  private ClusterOutcome apply(AdmitGraph admit) {
    ApplyGraph apply = admit.request();
    requireGeneration(status, apply.ifGeneration());
    Current current = state.current();
    JsonNode input = Json.treeOrNull(apply.input());
    if (current != null && current.identity().equals(admit.identity())) {
      if (input != null) {
        throw AdmissionError.schemaViolation(
            "the graph is unchanged, so apply must omit input; resubmit gives a graph a new input");
      }
      requireActive(current);
      return receipt(null, applied(status));
    }
    if (input == null) {
      throw AdmissionError.schemaViolation("a new or changed graph needs an input");
    }
    requireValidInput(apply.graph().initialInput(), input);
    if (current != null) {
      requireActive(current);
    }
    CompiledGraph compiled = admit.verdict().compiled();
    var admitted =
        new ClusterJournal.Admitted(
            nextGeneration(),
            state.runs() + 1,
            state.cursors() + 1,
            admit.identity(),
            apply.graph(),
            compiled.graph().equals(apply.graph()) ? null : compiled.graph(),
            compiled.bounds());
    return change(start(admitted, input, false), admitted, applied(admitted.status()));
  }

  private ClusterOutcome update(UpdateRun update) {
    requireGeneration(status, update.ifGeneration());
    Current current = requirePhase(Phase.RUNNING);
    Operational before = current.operational();
    DispatchState dispatch = before.dispatchState();
    if (update.suspended() != null) {
      dispatch = update.suspended() ? DispatchState.SUSPENDED : DispatchState.ACTIVE;
    }
    var labels = Objects.requireNonNullElse(update.labels(), before.labels());
    var logLevel = Objects.requireNonNullElse(update.logLevel(), before.logLevel());
    var after = new Operational(labels, logLevel, dispatch, null, 0);
    var updated =
        new ClusterJournal.Updated(current.generation(), state.runs(), state.cursors() + 1, after);
    return change(
        null,
        updated,
        new UpdateRun.Result(
            current.generation(), runId(updated), Phase.RUNNING, after, cursorId(updated), false));
  }

  private ClusterOutcome stop(StopRun stop) {
    requireGeneration(status, stop.ifGeneration());
    Current current = requirePhase(Phase.RUNNING);
    Operational after = current.operational().stopping(DispatchState.STOPPED, stop.mode());
    var stopped =
        new ClusterJournal.Stopped(current.generation(), state.runs(), state.cursors() + 2, after);
    var result =
        new StopRun.Result(
            current.generation(),
            runId(stopped),
            Phase.FINISHED,
            stop.mode(),
            stop.mode(),
            after,
            cursorId(stopped),
            false);
    return change(null, stopped, result);
  }

  private RefusedException retry(RetryRun retry) {
    requireGeneration(status, retry.ifGeneration());
    if (status.phase() == Phase.FINISHED) {
      return wrongPhase();
    }
    Operational operational = status.operational();
    DispatchState dispatch =
        operational == null ? DispatchState.STOPPED : operational.dispatchState();
    return dispatch == DispatchState.ACTIVE
        ? AdmissionError.NO_RETRYABLE_FRONTIER.refusal("reason", "exhausted")
        : AdmissionError.INVALID_PHASE.refusal("dispatchState", dispatch);
  }

  private ClusterOutcome resubmit(ResubmitRun resubmit) {
    requireGeneration(status, resubmit.ifGeneration());
    requireRun(resubmit.ifRunId());
    Current current = requirePhase(Phase.FINISHED);
    JsonNode replacement = Json.treeOrNull(resubmit.replacementInput());
    if (replacement != null) {
      requireValidInput(current.inputType(), replacement);
    }
    JsonNode input = replacement == null ? requireNonNull(state.start()).input() : replacement;
    var next =
        new ClusterJournal.Resubmitted(current.generation(), state.runs() + 1, state.cursors() + 1);
    var result =
        new ResubmitRun.Result(
            current.generation(),
            resubmit.ifRunId(),
            runId(next),
            Phase.RUNNING,
            Operational.FRESH,
            cursorId(next),
            false);
    return change(start(next, input, replacement == null), next, result);
  }

  private ClusterOutcome delete(DeleteCluster delete) {
    requireGeneration(status, delete.ifGeneration());
    requireRun(delete.ifRunId());
    if (status.phase() == Phase.EMPTY) {
      return receipt(null, new DeleteCluster.Result(false, Phase.EMPTY, false));
    }
    var deleted =
        new ClusterJournal.Deleted(
            requirePhase(Phase.FINISHED).generation(), state.runs(), state.cursors());
    return change(null, deleted, new DeleteCluster.Result(true, Phase.EMPTY, false));
  }

  /**
   * Refuses unless the generation is as expected. 0 expects an empty cluster, and null accepts any.
   */
  public static void requireGeneration(ClusterStatus status, @Nullable Long expected) {
    Long current = status.observedGeneration();
    if (expected != null && !expected.equals(Objects.requireNonNullElse(current, 0L))) {
      throw AdmissionError.GENERATION_CONFLICT.refusal("currentGeneration", current);
    }
  }

  /** Null expects that there is no run. */
  private void requireRun(@Nullable String expected) {
    if (!Objects.equals(expected, status.currentRunId())) {
      throw AdmissionError.RUN_CONFLICT.refusal("currentRunId", status.currentRunId());
    }
  }

  private RefusedException wrongPhase() {
    return AdmissionError.INVALID_PHASE.refusal("currentPhase", status.phase());
  }

  private Current requirePhase(Phase phase) {
    if (status.phase() != phase) {
      throw wrongPhase();
    }
    return requireNonNull(state.current());
  }

  private void requireActive(Current current) {
    if (current.operational().dispatchState() != DispatchState.ACTIVE) {
      throw wrongPhase();
    }
  }

  private static void requireValidInput(PayloadType type, JsonNode input) {
    Optional<String> violation = type.faultIn(input);
    if (violation.isPresent()) {
      throw AdmissionError.schemaViolation(violation.get());
    }
  }

  private long nextGeneration() {
    long generation = Objects.requireNonNullElse(status.observedGeneration(), 0L);
    if (generation == ProtocolLimits.MAX_INTEGER) {
      throw wrongPhase();
    }
    return generation + 1;
  }

  private ClusterOutcome change(
      ClusterSeed.@Nullable Start start, ClusterJournal journal, Object result) {
    Mutation<?> request = command.request();
    List<WorkerDescriptor> workers =
        command instanceof AdmitGraph admit ? admit.verdict().workers() : List.of();
    ObjectNode params = request.params().remove(STORED_APART);
    var seed =
        new ClusterSeed(request.method(), params, request.actor(), command.at(), start, workers);
    return receipt(new ClusterChange(seed, journal), result);
  }

  private ClusterOutcome receipt(@Nullable ClusterChange change, Object result) {
    return new ClusterOutcome.Accepted(
        change,
        new ClusterReceipt(
            command.request().method(),
            command.key(),
            command.fingerprint(),
            (ObjectNode) Json.tree(result)));
  }

  private static ClusterSeed.Start start(ClusterJournal first, JsonNode input, boolean inherited) {
    return new ClusterSeed.Start(first.run(), first.cursor(), input, inherited);
  }

  private static ApplyGraph.Result applied(ClusterStatus after) {
    return new ApplyGraph.Result(
        after.observedGeneration(), after.currentRunId(), after.phase(), false, null);
  }

  private static String runId(ClusterJournal journal) {
    return SequentialId.RUN.id(journal.run());
  }

  private static String cursorId(ClusterJournal journal) {
    return SequentialId.CURSOR.id(journal.cursor());
  }
}
