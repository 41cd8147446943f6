package dev.docket.internal.action.decision.context;

import dev.docket.action.Status;
import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.DecisionInputs;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.workspace.InstanceTimeline;
import dev.docket.internal.action.decision.workspace.KeyLookup;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.action.state.State;
import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.InstanceFinder;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.expression.Struct;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.JsonWeight;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The state that all commands of one request share. As a scope it supplies {@code actor}, {@code
 * config}, {@code now} and {@code today}.
 */
public final class DecisionContext implements EvaluationScope {
  private final EffectiveBlueprint program;
  private final DecisionInputs inputs;
  private final Trace trace;
  private final long maxWrites;
  private final StepBudget budget = new StepBudget(DecisionLimits.STEPS);
  private final Workspace workspace;
  private final DecisionBuilder builder = new DecisionBuilder();
  private final Map<InstanceTimeline, Invocation> pendingInvariants = new LinkedHashMap<>();
  private final List<Invocation> pendingDeletions = new ArrayList<>();
  private final List<Invocation> cascadingDeletes = new ArrayList<>();
  private final Set<String> deliverableEffects = new HashSet<>();
  private final List<Decision.AtomicUnit> units = new ArrayList<>();
  private DecisionBuilder.Savepoint committed = DecisionBuilder.Savepoint.START;
  private int commandsBegun;
  private long outputWeight;

  public DecisionContext(
      EffectiveBlueprint program,
      DecisionInputs inputs,
      State state,
      Trace trace,
      @Nullable Long maxWrites) {
    this.program = program;
    this.inputs = inputs;
    this.trace = trace;
    this.maxWrites = maxWrites == null ? DecisionLimits.COMMANDS : maxWrites;
    this.workspace = new Workspace(program, inputs.language(), state, budget, trace);
  }

  public EffectiveBlueprint program() {
    return program;
  }

  public DecisionInputs inputs() {
    return inputs;
  }

  public Trace trace() {
    return trace;
  }

  public Workspace workspace() {
    return workspace;
  }

  public DecisionBuilder builder() {
    return builder;
  }

  public long maxWrites() {
    return maxWrites;
  }

  /**
   * The instances whose invariants must be checked at the end of this unit, each with the command
   * that a violation is attributed to.
   */
  public Map<InstanceTimeline, Invocation> pendingInvariants() {
    return pendingInvariants;
  }

  /** The deletes whose instances must be checked for referrers at the end of this unit. */
  public List<Invocation> pendingDeletions() {
    return pendingDeletions;
  }

  /** The deletes of the cascade that is under way, if one is. */
  public List<Invocation> cascadingDeletes() {
    return cascadingDeletes;
  }

  /** The tokens of the effects that were already found to be deliverable. */
  public Set<String> deliverableEffects() {
    return deliverableEffects;
  }

  public Trace.Command begin(
      int index,
      String action,
      @Nullable String id,
      Trace.@Nullable Command parent,
      @Nullable ActionCall call) {
    var command = new Trace.Command(commandsBegun++, index, action, id, parent, call);
    trace.addCommand(command);
    if (commandsBegun > DecisionLimits.COMMANDS) {
      String message = "A request may come to at most %s commands, with those that follow from it.";
      Problem problem =
          ErrorCode.BUDGET_EXCEEDED.problem(message.formatted(DecisionLimits.COMMANDS));
      throw new CheckEvaluator(trace, command, null)
          .refuse(Stage.BUDGET, problem.withToken(action));
    }
    return command;
  }

  /** Counts a value that will be stored in the log against the output limit, and returns it. */
  public ObjectNode countOutput(ObjectNode value) {
    countOutput(JsonWeight.of(value));
    return value;
  }

  public void countOutput(long weight) {
    outputWeight += weight;
    if (outputWeight > DecisionLimits.OUTPUT) {
      throw new DecisionLimits.ExceededException(
          "The request's changes, events, effects and outputs come to more than "
              + DecisionLimits.OUTPUT
              + " characters.");
    }
  }

  /** Commits one command as an atomic unit of its own. */
  public void commitSeparately(int command) {
    Map<InstanceTimeline, Row> rows = new LinkedHashMap<>();
    workspace
        .writtenSince(committed.moment())
        .forEach(entry -> rows.put(entry.timeline(), entry.after()));
    units.add(new Decision.AtomicUnit(command, List.copyOf(rows.values())));
    commit();
  }

  public void commit() {
    committed = builder.savepoint(workspace);
  }

  public boolean hasCommitted() {
    return committed.results() > 0;
  }

  public Decision decision(Status status, @Nullable Problem error) {
    return builder.buildUpTo(committed, workspace, units, status, error);
  }

  @Override
  public @Nullable Object variable(String name) {
    return switch (name) {
      case "actor" -> Struct.of(inputs.actor());
      case "config" -> (Struct) program.config()::get;
      case "now" -> inputs.now();
      case "today" -> LocalDate.ofInstant(inputs.now(), program.timeZone());
      default -> finder(InstanceFinder.entityOf(name));
    };
  }

  private @Nullable InstanceFinder finder(@Nullable String entity) {
    return entity == null ? null : new KeyLookup(workspace, program.entity(entity));
  }

  @Override
  public StepBudget budget() {
    return budget;
  }

  @Override
  public LanguageVersion language() {
    return inputs.language();
  }

  @Override
  public long next(String sequence) {
    return workspace.next(sequence);
  }

  @Override
  public @Nullable Object answer(DeclaredFunction function, Map<String, Object> arguments) {
    return BoundFunctions.call(function, arguments, inputs, budget);
  }
}
