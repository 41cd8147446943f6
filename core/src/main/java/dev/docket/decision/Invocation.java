package dev.docket.decision;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.ActionDeclaration;
import dev.docket.blueprint.Call;
import dev.docket.blueprint.Check;
import dev.docket.blueprint.Entity;
import dev.docket.error.ErrorCode;
import dev.docket.expression.Expression;
import dev.docket.expression.Fuel;
import dev.docket.expression.LanguageVersion;
import dev.docket.expression.Scope;
import dev.docket.json.Json;
import dev.docket.state.InstanceKey;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * One command as it passes through the stages. It is also the scope of its action's expressions.
 */
final class Invocation implements Scope {
  /** Where a command came from. */
  private enum Origin {
    CALLER,
    THEN,
    PROBE
  }

  private final Proceeding proceeding;
  private final Origin origin;
  private final ActionDeclaration action;
  private final Entity entity;
  private final Submission.Order order;
  private final Examiner examiner;
  private final int eventsBefore;
  private final int effectsBefore;
  private InputValues input = InputValues.NONE;
  private List<PayloadReader.Reference> references = List.of();
  private @Nullable InstanceView self;
  private @Nullable InstanceView before;

  private Invocation(
      Proceeding proceeding,
      Origin origin,
      int index,
      Submission.Order order,
      Trace.@Nullable Command parent,
      @Nullable Call call) {
    this.proceeding = proceeding;
    this.origin = origin;
    this.order = order;
    this.action = ActionStage.resolve(proceeding, index, order);
    this.entity = proceeding.program().entity(action.entity());
    boolean needsId =
        order.id() == null
            && action.kind() == ActionDeclaration.Kind.CREATE
            && origin != Origin.PROBE;
    String id = needsId ? proceeding.circumstances().ids().get() : resolvedId();
    this.examiner =
        new Examiner(
            proceeding.trace(),
            proceeding.begin(index, action.name(), id, parent, call),
            id == null ? null : new InstanceKey(entity.name(), id));
    this.eventsBefore = proceeding.outcome().events().size();
    this.effectsBefore = proceeding.outcome().effects().size();
  }

  /**
   * Looks up the stored spelling of the id. A caller without the action's roles gets no look-up, so
   * that they cannot learn which ids are in use.
   */
  private @Nullable String resolvedId() {
    String id = order.id();
    if (id == null
        || (isDirect() && !proceeding.circumstances().actor().isAdmittedBy(action.roles()))) {
      return id;
    }
    try {
      return proceeding.workspace().resolveId(entity, id);
    } catch (Fuel.Exhausted spent) {
      return id; // The budget stays spent, so the command is refused when it reads its instance.
    }
  }

  static Invocation sent(Proceeding proceeding, int index, Submission.Order order) {
    return new Invocation(proceeding, Origin.CALLER, index, order, null, null);
  }

  static Invocation probing(Proceeding proceeding, String action, @Nullable String id) {
    var order = new Submission.Order(action, id, null, Json.object(), Map.of());
    return new Invocation(proceeding, Origin.PROBE, 0, order, null, null);
  }

  /** A command of this one's {@code then}. */
  Invocation further(Call call, @Nullable String id, ObjectNode payload) {
    var further = new Submission.Order(call.action(), id, null, payload, Map.of());
    return new Invocation(proceeding, Origin.THEN, index(), further, examiner.command(), call);
  }

  Proceeding proceeding() {
    return proceeding;
  }

  Workspace workspace() {
    return proceeding.workspace();
  }

  ActionDeclaration action() {
    return action;
  }

  Entity entity() {
    return entity;
  }

  Submission.Order order() {
    return order;
  }

  Examiner examiner() {
    return examiner;
  }

  int index() {
    return examiner.command().index();
  }

  boolean is(ActionDeclaration.Kind kind) {
    return action.kind() == kind;
  }

  boolean isProbe() {
    return origin == Origin.PROBE;
  }

  /** Whether the caller asked for it, and not the program through {@code then}. */
  boolean isDirect() {
    return origin != Origin.THEN;
  }

  /** The instance's id, which the payload stage has shown to be there. */
  String id() {
    return requireNonNull(examiner.command().id());
  }

  /**
   * The index at which its events are inserted, so that they come before those of its {@code then}.
   */
  int eventsBefore() {
    return eventsBefore;
  }

  int effectsBefore() {
    return effectsBefore;
  }

  InputValues input() {
    return input;
  }

  List<PayloadReader.Reference> references() {
    return references;
  }

  void accept(InputValues input, List<PayloadReader.Reference> references) {
    this.input = input;
    this.references = references;
  }

  /** False only in a probe that names no stored instance. */
  boolean hasSelf() {
    return self != null;
  }

  InstanceView self() {
    return requireNonNull(self);
  }

  void actOn(InstanceView self) {
    this.self = self;
  }

  void remember(InstanceView before) {
    this.before = before;
  }

  /**
   * False if this is a probe and the condition reads an input or an instance that the probe lacks.
   */
  boolean canJudge(Expression condition) {
    return !isProbe()
        || !(Binding.reads(condition, "input")
            || (self == null
                && (Binding.reads(condition, "self") || Binding.reads(condition, "before"))));
  }

  void require(Stage stage, Check check) {
    if (canJudge(check.condition())) {
      examiner.require(
          stage,
          check.token(),
          check.condition(),
          Binding.params(this, entity, check.facet()),
          check::error);
    }
  }

  Refusal overBudget(RuntimeException overrun) {
    String message =
        overrun instanceof Limits.Exceeded
            ? requireNonNull(overrun.getMessage())
            : "A request's expressions and reads may take at most " + Limits.STEPS + " steps.";
    return examiner.refuse(
        Stage.BUDGET, ErrorCode.BUDGET_EXCEEDED.problem(message).withToken(action.name()));
  }

  @Override
  public @Nullable Object variable(String name) {
    return switch (name) {
      case "self" -> self;
      case "before" -> before;
      case "input" -> input;
      case "params" -> Binding.params(entity, action.facet());
      default -> proceeding.variable(name);
    };
  }

  @Override
  public Fuel fuel() {
    return proceeding.fuel();
  }

  @Override
  public LanguageVersion language() {
    return proceeding.language();
  }

  @Override
  public long next(String sequence) {
    return proceeding.next(sequence);
  }
}
