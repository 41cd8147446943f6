package dev.docket.internal.action.explanation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.docket.action.ActionResult;
import dev.docket.decision.Stage;
import dev.docket.internal.action.decision.Decision;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.expression.Expression;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.FieldType;
import dev.docket.internal.blueprint.model.FieldValues;
import dev.docket.internal.blueprint.model.Input;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.json.InvalidValue;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Decides which ids and values of a decision a viewer may see. Every id and value in an explanation
 * or a plan must pass through this class.
 *
 * <p>A requester's values are taken from their own request, never filtered out of the trace. A
 * value reaches a {@code then} command only where the program passes it on unchanged. That is read
 * from the declaration and never found by comparing values, since a match would confirm a guess at
 * a stored value.
 *
 * <p>Whether something happened can reveal as much as a value. So whatever the {@link
 * TaintAnalysis} hides is shown as the program declares it, or not at all.
 */
final class DisclosureFilter {
  private static final Pattern OWN_ID = Pattern.compile("self(\\.id)?");
  private static final Pattern PASSED_ON = Pattern.compile("input\\.(\\w+)(\\.id)?");
  private static final Pattern INPUT_PATH = Pattern.compile("input\\.(\\w+)(\\..*)?");

  /** The stages whose checks are made only if a value is there, changes or meets a {@code when}. */
  private static final Set<Stage> CONDITIONAL =
      Set.of(Stage.REFERENCES, Stage.ALLOW, Stage.EFFECTS);

  private final TracedDecision traced;
  private final @Nullable TaintAnalysis taint;
  private final List<PlanStep> steps;

  /** A null {@code taint} means that the viewer is an auditor, who sees everything. */
  DisclosureFilter(TracedDecision traced, @Nullable TaintAnalysis taint) {
    this.traced = traced;
    this.taint = taint;
    this.steps = PlanStep.all(traced, this);
  }

  /**
   * Makes a filter without reading state, so a requester's access is judged by their roles alone.
   */
  static DisclosureFilter of(TracedDecision traced, Viewer viewer) {
    return new DisclosureFilter(
        traced,
        viewer == Viewer.AUDITOR
            ? null
            : traced.analyse(ReadAccess.byRoles(traced.program(), traced.actor())));
  }

  TracedDecision traced() {
    return traced;
  }

  List<PlanStep> steps() {
    return steps;
  }

  boolean showsAll() {
    return taint == null;
  }

  /** See {@link TaintAnalysis#hides}. */
  boolean hides(String token) {
    return taint != null && taint.hides(token);
  }

  /** Only those who may take an action see the text of its checks. */
  boolean showsText(ActionDeclaration action) {
    return showsAll() || traced.actor().isAdmittedBy(action.roles());
  }

  /**
   * Returns a check's expression, or the general description of its stage if the viewer may not see
   * it.
   */
  String text(ActionDeclaration action, Stage stage, String expression) {
    return stage == Stage.INVARIANTS || showsText(action) ? expression : stage.condition();
  }

  /** Returns the check that failed, and each passed check whose having run reveals nothing. */
  List<Trace.CheckResult> checks() {
    if (taint == null) {
      return traced.trace().checks();
    }
    Set<Integer> shown = steps.stream().map(step -> step.command().number()).collect(toSet());
    return traced.trace().checks().stream()
        .filter(
            check ->
                !check.passed()
                    || (shown.contains(check.command().number()) && isSafeToShow(check)))
        .toList();
  }

  private boolean isSafeToShow(Trace.CheckResult check) {
    Trace.Command command = check.command();
    return switch (check.stage()) {
      case INVARIANTS ->
          !requireNonNull(taint).hidesWrites() && isOwn(command, requireNonNull(check.instance()));
      case UNIQUENESS ->
          !hides(check.token())
              && traced
                  .program()
                  .entity(requireNonNull(check.instance()).entity())
                  .uniqueKeys()
                  .stream()
                  .anyMatch(key -> key.token().equals(check.token()));
      default -> !CONDITIONAL.contains(check.stage()) || !hides(check.token());
    };
  }

  private boolean isOwn(Trace.Command command, InstanceKey instance) {
    String entity = traced.action(command).map(ActionDeclaration::entity).orElse(null);
    return instance.id().equals(command.id()) && instance.entity().equals(entity);
  }

  /**
   * Removes hidden values from a planned result. A caller gets the whole {@code output} only by
   * executing the action, which leaves a record.
   */
  ActionResult result(ActionResult result) {
    return taint == null
        ? result
        : new ActionResult(
            result.action(),
            result.id(),
            taint.hidesVersion(result.action()) ? 0 : result.version(),
            Values.of(readable(result.action(), Json.tree(result.output()))));
  }

  private ObjectNode readable(String token, ObjectNode members) {
    ObjectNode kept = Json.object();
    members
        .propertyStream()
        .filter(member -> taint == null || !taint.hidesMember(token, member.getKey()))
        .forEach(member -> kept.set(member.getKey(), member.getValue()));
    return kept;
  }

  /** Returns the value to an auditor, and null to anyone else. */
  <T> @Nullable T forAuditor(@Nullable T value) {
    return showsAll() ? value : null;
  }

  /** Returns the id of the instance that a command acts on, if the viewer may know it. */
  @Nullable String id(Trace.Command command) {
    return showsAll() && command.id() != null ? command.id() : sentId(command);
  }

  /** Returns the id of any instance that a command reached, if the viewer may know it. */
  @Nullable String id(Trace.Command command, InstanceKey instance) {
    if (showsAll()) {
      return instance.id();
    }
    return isOwn(command, instance) ? sentId(command) : null;
  }

  /**
   * Returns the values of a check's sub-expressions. A requester gets the inputs that the
   * expression could read, because those that it did read would show how an {@code &&} over a
   * stored value came out.
   */
  ObjectNode values(Trace.CheckResult check) {
    if (showsAll()) {
      return check.values();
    }
    ObjectNode values = Json.object();
    for (String path : check.paths()) {
      Matcher input = INPUT_PATH.matcher(path);
      JsonNode sent = input.matches() ? sentInput(check.command(), input.group(1)) : null;
      if (sent != null) {
        values.set("input." + input.group(1), sent);
      }
    }
    return values;
  }

  @Nullable ObjectNode payload(Decision.EmittedEvent event, String token) {
    return showsAll() || event.direct() ? readable(token, event.payload()) : null;
  }

  private @Nullable String sentId(Trace.Command command) {
    Trace.Command parent = command.parent();
    if (parent == null) {
      // An id that Docket made for a create is in the caller's result, once there is one.
      return command.index() < traced.committedCommands()
          ? command.id()
          : traced.sent(command).id();
    }
    JsonNode id = passedOn(parent, requireNonNull(command.call()).id());
    return id != null && id.isString() ? id.stringValue() : null;
  }

  private @Nullable JsonNode sentInput(Trace.Command command, String name) {
    Trace.Command parent = command.parent();
    JsonNode sent =
        parent == null
            ? traced.sent(command).payload().get(name)
            : passedOn(parent, requireNonNull(command.call()).payload().get(name));
    return sent != null && type(command, name) instanceof FieldType.Decimal decimal
        ? atFullScale(decimal, sent)
        : sent;
  }

  private @Nullable JsonNode passedOn(Trace.Command parent, @Nullable Expression expression) {
    String source = expression == null ? "" : expression.source().strip();
    if (OWN_ID.matcher(source).matches()) {
      String id = sentId(parent);
      return id == null ? null : FieldValues.write(id);
    }
    Matcher input = PASSED_ON.matcher(source);
    return input.matches() ? sentInput(parent, input.group(1)) : null;
  }

  private @Nullable FieldType type(Trace.Command command, String name) {
    return traced
        .action(command)
        .map(action -> action.inputs().get(name))
        .map(Input::type)
        .orElse(null);
  }

  private static JsonNode atFullScale(FieldType.Decimal type, JsonNode sent) {
    try {
      return FieldValues.write(FieldValues.parse(type, sent));
    } catch (InvalidValue notADecimal) {
      return sent;
    }
  }
}
