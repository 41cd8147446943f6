package dev.docket.internal.action.decision.context;

import static java.util.Objects.requireNonNull;

import dev.docket.decision.Stage;
import dev.docket.error.ErrorCode;
import dev.docket.error.Problem;
import dev.docket.identity.Actor;
import dev.docket.identity.Roles;
import dev.docket.internal.action.decision.DecisionLimits;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.decision.workspace.InstanceView;
import dev.docket.internal.action.decision.workspace.Workspace;
import dev.docket.internal.blueprint.expression.DeclaredFunction;
import dev.docket.internal.blueprint.expression.EvaluationScope;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.expression.LanguageVersion;
import dev.docket.internal.blueprint.expression.StepBudget;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Check;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.InstanceKey;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One command as it passes through the stages. It is also the scope of its action's expressions.
 */
public final class Invocation implements EvaluationScope {
  /** Where a command came from. */
  public enum Origin {
    CALLER,
    THEN,
    PROBE
  }

  private final DecisionContext context;
  private final Origin origin;
  private final ActionDeclaration action;
  private final Entity entity;
  private final Submission.Command submitted;
  private final CheckEvaluator evaluator;
  private final int eventsBefore;
  private final int effectsBefore;
  private InputValues input = InputValues.NONE;
  private List<PayloadReference> references = List.of();
  private @Nullable InstanceView self;
  private @Nullable InstanceView before;
  private @Nullable Field cleared;

  /** {@code parent} and {@code call} are given for a command that comes from {@code then}. */
  public Invocation(
      DecisionContext context,
      Origin origin,
      int index,
      Submission.Command submitted,
      ActionDeclaration action,
      Trace.@Nullable Command parent,
      @Nullable ActionCall call) {
    this.context = context;
    this.origin = origin;
    this.submitted = submitted;
    this.action = action;
    this.entity = context.program().entity(action.entity());
    boolean needsId =
        submitted.id() == null
            && action.kind() == ActionDeclaration.Kind.CREATE
            && origin != Origin.PROBE;
    String id = needsId ? context.inputs().ids().get() : resolvedId();
    Trace.Command command = context.begin(index, action.name(), id, parent, call);
    InstanceKey key = id == null ? null : new InstanceKey(entity.name(), id);
    this.evaluator = new CheckEvaluator(context.trace(), command, key);
    this.eventsBefore = context.builder().events().size();
    this.effectsBefore = context.builder().effects().size();
  }

  /**
   * Looks up the stored spelling of the id. A caller without the action's roles gets no look-up, so
   * that they cannot learn which ids are in use.
   */
  private @Nullable String resolvedId() {
    String id = submitted.id();
    if (id == null || (isDirect() && !actor().isAdmittedBy(action.roles()))) {
      return id;
    }
    try {
      return context.workspace().resolveId(entity, id);
    } catch (StepBudget.Exhausted spent) {
      return id; // The budget stays spent, so the command is refused when it reads its instance.
    }
  }

  public DecisionContext context() {
    return context;
  }

  public Workspace workspace() {
    return context.workspace();
  }

  public DecisionBuilder builder() {
    return context.builder();
  }

  public Actor actor() {
    return context.inputs().actor();
  }

  public ActionDeclaration action() {
    return action;
  }

  public Entity entity() {
    return entity;
  }

  public Submission.Command submitted() {
    return submitted;
  }

  public CheckEvaluator evaluator() {
    return evaluator;
  }

  public int index() {
    return evaluator.command().index();
  }

  public boolean is(ActionDeclaration.Kind kind) {
    return action.kind() == kind;
  }

  public boolean isProbe() {
    return origin == Origin.PROBE;
  }

  /** Whether the caller asked for it, and not the program through {@code then}. */
  public boolean isDirect() {
    return origin != Origin.THEN;
  }

  /** The instance's id, which the payload stage has shown to be there. */
  public String id() {
    return requireNonNull(idIfAny());
  }

  public @Nullable String idIfAny() {
    return evaluator.command().id();
  }

  /**
   * The index at which its events are inserted, so that they come before those of its {@code then}.
   */
  public int eventsBefore() {
    return eventsBefore;
  }

  public int effectsBefore() {
    return effectsBefore;
  }

  public InputValues input() {
    return input;
  }

  public List<PayloadReference> references() {
    return references;
  }

  public void setInput(InputValues input, List<PayloadReference> references) {
    this.input = input;
    this.references = references;
  }

  /** Makes it the update by which {@code onDelete} clears a ref, of whichever facet. */
  public void clear(Field ref) {
    cleared = ref;
    if (action.fieldOf(entity, ref.name()) != null) {
      submitted.payload().putNull(ref.name());
    }
  }

  public @Nullable Field cleared() {
    return cleared;
  }

  /** False only in a probe that names no stored instance. */
  public boolean hasSelf() {
    return self != null;
  }

  public InstanceView self() {
    return requireNonNull(self);
  }

  public void setSelf(InstanceView self) {
    this.self = self;
  }

  public void setBefore(InstanceView before) {
    this.before = before;
  }

  /**
   * False if this is a probe and the condition calls an adapter, or reads an input or an instance
   * that the probe lacks.
   */
  public boolean canEvaluate(Expression condition) {
    return !isProbe()
        || !(ScopeBinding.reads(condition, "input")
            || !condition.boundFunctions().isEmpty()
            || (self == null
                && (ScopeBinding.reads(condition, "self")
                    || ScopeBinding.reads(condition, "before"))));
  }

  /** Traces a passed check that has no expression. */
  public void pass(Stage stage, String token) {
    evaluator.traceCheck(stage, token, stage.condition(), true, Set.of(), Map.of());
  }

  /** Traces a failed check that has no expression, and returns the refusal to throw. */
  public StageRefusal refuse(Stage stage, Problem problem) {
    return evaluator.refuse(stage, problem);
  }

  /** Refuses with a condition and values of its own for the trace. */
  public StageRefusal refuse(
      Stage stage, String condition, Map<String, ?> values, Problem problem) {
    return evaluator.refuse(stage, condition, values, problem);
  }

  /** Whether the command repeats, on a restored backup, an erasure that was decided after it. */
  public boolean repeatsErasure() {
    return is(ActionDeclaration.Kind.ERASE)
        && actor().id().equals(Roles.SYSTEM)
        && actor().has(Roles.RESTORER);
  }

  /** Whether the command erases an instance that has been deleted. */
  public boolean erasesTombstone() {
    return is(ActionDeclaration.Kind.ERASE) && self != null && self.row().deleted();
  }

  private boolean needsDeletedValues(Expression condition) {
    return erasesTombstone()
        && Stream.of("self", "before")
            .flatMap(variable -> condition.pathsFrom(variable).stream())
            .anyMatch(path -> entity.fields().containsKey(path.get(0)));
  }

  /**
   * Refuses unless the check holds. A probe skips a check that it cannot evaluate, and the erasure
   * of a deleted instance skips a guard or a rule about its fields.
   */
  public void require(Stage stage, Check check) {
    if (canEvaluate(check.condition())
        && (stage == Stage.POLICIES || !needsDeletedValues(check.condition()))) {
      evaluator.require(
          stage,
          check.token(),
          check.condition(),
          ScopeBinding.params(this, entity, check.facet()),
          check::error);
    }
  }

  public StageRefusal overBudget(RuntimeException overrun) {
    String message =
        overrun instanceof DecisionLimits.ExceededException
            ? requireNonNull(overrun.getMessage())
            : "A request's expressions and reads may take at most "
                + DecisionLimits.STEPS
                + " steps.";
    return evaluator.refuse(
        Stage.BUDGET, ErrorCode.BUDGET_EXCEEDED.problem(message).withToken(action.name()));
  }

  @Override
  public @Nullable Object variable(String name) {
    return switch (name) {
      case "self" -> self;
      case "before" -> before;
      case "input" -> input;
      case "params" -> ScopeBinding.params(entity, action.facet());
      default -> context.variable(name);
    };
  }

  @Override
  public StepBudget budget() {
    return context.budget();
  }

  @Override
  public LanguageVersion language() {
    return context.language();
  }

  @Override
  public long next(String sequence) {
    return context.next(sequence);
  }

  @Override
  public @Nullable Object answer(DeclaredFunction function, Map<String, Object> arguments) {
    return context.answer(function, arguments);
  }
}
