package dev.docket.decision;

import dev.docket.action.Status;
import dev.docket.blueprint.Call;
import dev.docket.blueprint.EffectiveBlueprint;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.expression.Fuel;
import dev.docket.expression.LanguageVersion;
import dev.docket.expression.Scope;
import dev.docket.expression.Struct;
import dev.docket.identity.Actor;
import dev.docket.json.Weight;
import dev.docket.state.Row;
import dev.docket.state.State;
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
final class Proceeding implements Scope {
  private final EffectiveBlueprint program;
  private final Circumstances circumstances;
  private final Trace trace;
  private final long maxWrites;
  private final Fuel fuel = new Fuel(Limits.STEPS);
  private final Workspace workspace;
  private final Outcome outcome = new Outcome();
  private final Map<Timeline, Invocation> unsettled = new LinkedHashMap<>();
  private final List<Invocation> deletions = new ArrayList<>();
  private final Set<String> deliverable = new HashSet<>();
  private final List<Decision.Unit> units = new ArrayList<>();
  private Outcome.Mark committed = Outcome.Mark.START;
  private int commandsBegun;
  private long produced;

  Proceeding(
      EffectiveBlueprint program,
      Circumstances circumstances,
      State state,
      Trace trace,
      @Nullable Long maxWrites) {
    this.program = program;
    this.circumstances = circumstances;
    this.trace = trace;
    this.maxWrites = maxWrites == null ? Limits.COMMANDS : maxWrites;
    this.workspace = new Workspace(program, circumstances.language(), state, fuel, trace);
  }

  EffectiveBlueprint program() {
    return program;
  }

  Circumstances circumstances() {
    return circumstances;
  }

  Trace trace() {
    return trace;
  }

  Workspace workspace() {
    return workspace;
  }

  Outcome outcome() {
    return outcome;
  }

  long maxWrites() {
    return maxWrites;
  }

  /**
   * The instances whose invariants must be checked at the end of this unit, each with the command
   * that a violation is attributed to.
   */
  Map<Timeline, Invocation> unsettled() {
    return unsettled;
  }

  /** The deletes whose instances must be checked for referrers at the end of this unit. */
  List<Invocation> deletions() {
    return deletions;
  }

  /** The tokens of the effects that were already found to be deliverable. */
  Set<String> deliverable() {
    return deliverable;
  }

  Trace.Command begin(
      int index,
      String action,
      @Nullable String id,
      Trace.@Nullable Command parent,
      @Nullable Call call) {
    var command = new Trace.Command(commandsBegun++, index, action, id, parent, call);
    trace.begun(command);
    if (commandsBegun > Limits.COMMANDS) {
      throw new Examiner(trace, command, null)
          .refuse(
              Stage.BUDGET,
              ErrorCode.BUDGET_EXCEEDED
                  .problem(
                      "A request may come to at most "
                          + Limits.COMMANDS
                          + " commands, with those that follow from it.")
                  .withToken(action));
    }
    return command;
  }

  /** Counts a value that will be stored in the log against the output limit, and returns it. */
  ObjectNode produce(ObjectNode value) {
    produce(Weight.of(value));
    return value;
  }

  void produce(long weight) {
    produced += weight;
    if (produced > Limits.OUTPUT) {
      throw new Limits.Exceeded(
          "The request's changes, events, effects and outputs come to more than "
              + Limits.OUTPUT
              + " characters.");
    }
  }

  /** Commits one command as an atomic unit of its own. */
  void commitAlone(int command) {
    Map<Timeline, Row> rows = new LinkedHashMap<>();
    workspace
        .writtenSince(committed.moment())
        .forEach(entry -> rows.put(entry.timeline(), entry.after()));
    units.add(new Decision.Unit(command, List.copyOf(rows.values())));
    commit();
  }

  void commit() {
    committed = outcome.mark(workspace);
  }

  boolean hasCommitted() {
    return committed.results() > 0;
  }

  Decision decision(Status status, @Nullable Problem error) {
    return outcome.upTo(committed, workspace, units, status, error);
  }

  @Override
  public @Nullable Object variable(String name) {
    return switch (name) {
      case "actor" -> (Struct) this::actorField;
      case "config" -> (Struct) program.config()::get;
      case "now" -> circumstances.now();
      case "today" -> LocalDate.ofInstant(circumstances.now(), program.timeZone());
      default -> null;
    };
  }

  @Override
  public Fuel fuel() {
    return fuel;
  }

  @Override
  public LanguageVersion language() {
    return circumstances.language();
  }

  @Override
  public long next(String sequence) {
    return workspace.next(sequence);
  }

  private @Nullable Object actorField(String name) {
    Actor actor = circumstances.actor();
    return switch (name) {
      case "id" -> actor.id();
      case "tenant" -> actor.tenant();
      case "roles" -> actor.roles();
      case "attrs" -> actor.attrs();
      default -> null;
    };
  }
}
