package dev.docket.internal.action.explanation;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.UniqueKey;
import dev.docket.internal.action.decision.ActionAliases;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.ActionCall;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Cascade;
import dev.docket.internal.blueprint.model.EffectiveBlueprint;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.Field;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.blueprint.model.Row;
import dev.docket.internal.json.Json;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the parts of a request that depend on values which its caller cannot read.
 *
 * <p>It follows the declarations and never the decision, since the path that a decision took would
 * itself reveal those values. When in doubt, a part counts as hidden. A declaration that is hidden
 * for one command of the request is hidden for all of them.
 */
public final class TaintAnalysis {
  /** A placeholder for every id that Docket generates. No caller can send it. */
  private static final String GENERATED = "\0";

  private enum Aspect {
    OCCURRENCE,
    INPUT,
    MEMBER,
    VERSION,
    CHECKS
  }

  private record Part(Aspect aspect, String token) {}

  private final EffectiveBlueprint program;
  private final Submission submission;
  private final ReadAccess access;
  private final HiddenValues values;
  private final Set<InstanceKey> existing;
  private final Set<Part> parts = new HashSet<>();
  private final Set<List<@Nullable Object>> visited = new HashSet<>();
  private boolean hidesWrites;

  private TaintAnalysis(
      EffectiveBlueprint program, Submission submission, Trace trace, ReadAccess access) {
    this.program = program;
    this.submission = submission;
    this.access = access;
    this.values = new HiddenValues(program, access);
    this.existing =
        trace.read().stream()
            .map(Row::key)
            .map(HiddenValues::normalized)
            .collect(Collectors.toSet());
  }

  /** The trace is used only to tell a successful create from one whose id is already taken. */
  public static TaintAnalysis of(
      EffectiveBlueprint program, Submission submission, Trace trace, ReadAccess access) {
    var analysis = new TaintAnalysis(program, submission, trace, access);
    submission.commands().stream().skip(submission.first()).forEach(analysis::follow);
    return analysis;
  }

  /**
   * Whether hidden values decide that a {@code then} step runs, an event or an effect follows, a
   * field changes, or a ref or a unique key is checked.
   */
  boolean hides(String token) {
    return parts.contains(new Part(Aspect.OCCURRENCE, token));
  }

  boolean hidesInput(ActionCall call) {
    return parts.contains(new Part(Aspect.INPUT, call.token()));
  }

  /**
   * Whether a member of an event's payload or of an action's output is hidden. The token is that of
   * the {@code emit}, or the action's name.
   */
  boolean hidesMember(String token, String name) {
    return parts.contains(new Part(Aspect.MEMBER, token + "." + name));
  }

  boolean hidesVersion(String action) {
    return parts.contains(new Part(Aspect.VERSION, action));
  }

  /**
   * Whether the action's written policies, guards, lifecycle or rules could read a hidden value.
   */
  public boolean hidesChecks(ActionDeclaration action) {
    return parts.contains(new Part(Aspect.CHECKS, action.name()));
  }

  /** Whether hidden values decide which instances change. */
  boolean hidesWrites() {
    return hidesWrites;
  }

  EffectiveBlueprint program() {
    return program;
  }

  Submission submission() {
    return submission;
  }

  HiddenValues values() {
    return values;
  }

  /** The id by which the analysis knows an instance that the decision met. */
  String identify(InstanceKey instance) {
    return exists(instance) || values.isNew(instance) ? instance.id() : GENERATED;
  }

  /**
   * Visits a command until a fixed point, since a step under {@code each} sees the writes of later
   * steps from earlier iterations.
   */
  private void follow(Submission.Command command) {
    CommandScope scope = scope(command);
    if (scope == null) {
      return;
    }
    int before;
    do {
      before = values.changes();
      visited.clear();
      visit(scope, written(scope.action(), command.payload().propertyNames()), false);
    } while (values.changes() != before);
    ActionDeclaration action = scope.action();
    markMembers(scope, action.name(), action.output());
    action.emit().forEach(emit -> markMembers(scope, emit.token(), emit.fields()));
    mark(
        Aspect.VERSION,
        action.name(),
        values.hides(scope.entity(), scope.id(), HiddenValues.VERSION));
  }

  private boolean exists(InstanceKey instance) {
    return existing.contains(HiddenValues.normalized(instance));
  }

  private void markMembers(CommandScope scope, String token, Map<String, Expression> members) {
    members.forEach((name, value) -> mark(Aspect.MEMBER, token + "." + name, scope.hides(value)));
  }

  private @Nullable CommandScope scope(Submission.Command command) {
    ActionDeclaration action =
        program.actions().get(ActionAliases.normalise(program, command.action()));
    String id = command.id() == null ? GENERATED : command.id();
    return action == null
        ? null
        : new CommandScope(program, values, action, id, command.payload(), false);
  }

  /** {@code conditional} is true if a hidden value decides whether the command runs. */
  private void visit(CommandScope scope, List<Field> changing, boolean conditional) {
    ActionDeclaration action = scope.action();
    action.inputs().values().forEach(input -> mark(input.token(), scope.opaque()));
    action.evidence().values().forEach(each -> mark(each.token(), scope.hides(each.when())));
    mark(Aspect.CHECKS, action.name(), scope.hidesChecks());
    write(scope, changing);
    action.then().forEach(step -> visit(scope, step, conditional));
    action.cascades().forEach(cascade -> visit(cascade, conditional || scope.opaque()));
    action.emit().forEach(emit -> mark(emit.token(), conditional || scope.hides(emit.when())));
    action.effects().forEach(each -> mark(each.token(), conditional || scope.hides(each.when())));
  }

  private void visit(CommandScope parent, ActionDeclaration.Step step, boolean underCondition) {
    ActionCall call = step.call();
    boolean conditional =
        underCondition
            || parent.hides(step.each())
            || parent.hides(step.when(), step)
            || parent.hides(step.holdsWhile(), step);
    boolean opaque =
        conditional
            || parent.hides(call.id(), step)
            || call.payload().values().stream().anyMatch(value -> parent.hides(value, step));
    mark(call.token(), conditional);
    mark(Aspect.INPUT, call.token(), opaque);
    hidesWrites |= conditional;
    String id = call.id() == null ? GENERATED : parent.idOf(call.id());
    ActionDeclaration action = program.actions().get(call.action());
    if (action != null && visited.add(Arrays.asList(call.token(), id, conditional, opaque))) {
      visit(
          new CommandScope(program, values, action, id, Json.object(), opaque),
          written(action, call.payload().keySet()),
          conditional);
    }
  }

  /** Which instances a cascade reaches is hidden unless the caller sees the ref on every row. */
  private void visit(Cascade cascade, boolean underCondition) {
    String token = cascade.call().token();
    boolean hidden =
        underCondition || values.hides(program.entity(cascade.entity()), null, cascade.ref());
    mark(token, hidden);
    mark(Aspect.INPUT, token, hidden);
    hidesWrites |= hidden;
    if (visited.add(List.of(token, hidden))) {
      ActionDeclaration action = requireNonNull(program.actions().get(cascade.call().action()));
      visit(
          new CommandScope(program, values, action, null, Json.object(), hidden),
          DeclaredWrites.fields(program, cascade),
          hidden);
    }
  }

  private List<Field> written(ActionDeclaration action, Collection<String> given) {
    return DeclaredWrites.fields(program, action, program.entity(action.entity()), given);
  }

  private void write(CommandScope scope, List<Field> changing) {
    ActionDeclaration action = scope.action();
    Entity entity = scope.entity();
    String id = scope.id();
    boolean creates = action.kind() == ActionDeclaration.Kind.CREATE;
    if (creates && id != null && !exists(new InstanceKey(entity.name(), id))) {
      values.create(new InstanceKey(entity.name(), id));
    }

    boolean whole = creates || action.kind() == ActionDeclaration.Kind.DELETE;
    for (Field field : whole ? entity.slots() : changing) {
      boolean fromHidden =
          scope.opaque()
              || isHidden(scope, field, action.set().get(field.name()))
              || (creates && isHidden(scope, field, field.initial()));
      values.write(entity, id, field.name(), fromHidden);
    }
    if (whole) {
      values.write(entity, id, HiddenValues.EXISTENCE, scope.opaque());
    }
    boolean unknown = false;
    for (Field field : changing) {
      unknown |= mark(field.token(), values.hides(entity, id, field.name()));
    }
    values.write(entity, id, HiddenValues.VERSION, unknown && !creates);
    hidesWrites |= (unknown && !creates) || scope.opaque();
    for (UniqueKey key : entity.uniqueKeys()) {
      mark(key.token(), key.fields().stream().anyMatch(name -> values.hides(entity, id, name)));
    }
  }

  /** A sequence's next number is hidden too, since it reveals how many instances have taken one. */
  private boolean isHidden(CommandScope scope, Field field, @Nullable Expression value) {
    return value != null
        && (scope.hides(value)
            || (DeclaredWrites.numbersTaken(value).findAny().isPresent()
                && !access.shows(scope.entity(), null, field.name())));
  }

  private boolean mark(String token, boolean hidden) {
    return mark(Aspect.OCCURRENCE, token, hidden);
  }

  private boolean mark(Aspect aspect, String token, boolean hidden) {
    if (hidden) {
      parts.add(new Part(aspect, token));
    }
    return hidden;
  }
}
