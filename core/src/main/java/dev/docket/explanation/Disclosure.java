package dev.docket.explanation;

import static java.util.Objects.requireNonNull;

import dev.docket.blueprint.FieldType;
import dev.docket.blueprint.Input;
import dev.docket.blueprint.Values;
import dev.docket.decision.Decision;
import dev.docket.decision.Submission;
import dev.docket.decision.Trace;
import dev.docket.expression.Expression;
import dev.docket.json.Json;
import dev.docket.state.InstanceKey;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The only way by which an id or a value enters an explanation or a plan.
 *
 * <p>For a requester nothing is filtered out of the trace: values are taken from their own
 * submission instead. One reaches a {@code then} command only where the program passes it on as it
 * is. That is read from the declaration and never found by comparing, since a match would tell a
 * caller that a guess at a stored value was right.
 */
record Disclosure(TracedDecision traced, Viewer viewer) {
  private static final Pattern OWN_ID = Pattern.compile("self(\\.id)?");
  private static final Pattern PASSED_ON = Pattern.compile("input\\.(\\w+)(\\.id)?");
  private static final Pattern INPUT_PATH = Pattern.compile("input\\.(\\w+)(\\..*)?");

  boolean showsAll() {
    return viewer == Viewer.AUDITOR;
  }

  /** A value that is the auditor's alone. */
  <T> @Nullable T stored(@Nullable T value) {
    return showsAll() ? value : null;
  }

  /** The id of the instance that a command acts on. */
  @Nullable String id(Trace.Command command) {
    return showsAll() && command.id() != null ? command.id() : sentId(command);
  }

  /** The id of an instance that a command reached, which need not be its own. */
  @Nullable String id(Trace.Command command, InstanceKey instance) {
    if (showsAll()) {
      return instance.id();
    }
    boolean own =
        instance.id().equals(command.id())
            && traced
                .action(command)
                .filter(action -> action.entity().equals(instance.entity()))
                .isPresent();
    return own ? sentId(command) : null;
  }

  /**
   * The values behind a check. A requester's go by all that the expression could read: what it did
   * read would show which way an {@code &&} over a stored value went.
   */
  ObjectNode values(Trace.Finding finding) {
    if (showsAll()) {
      return finding.values();
    }
    ObjectNode values = Json.object();
    for (String path : finding.paths()) {
      Matcher input = INPUT_PATH.matcher(path);
      JsonNode sent = input.matches() ? sentInput(finding.command(), input.group(1)) : null;
      if (sent != null) {
        values.set("input." + input.group(1), sent);
      }
    }
    return values;
  }

  @Nullable ObjectNode payload(Decision.DomainEvent event) {
    return showsAll() || event.direct() ? event.payload() : null;
  }

  private @Nullable String sentId(Trace.Command command) {
    Trace.Command parent = command.parent();
    if (parent == null) {
      // An id that Docket made for a create is in the caller's result, once there is one.
      return command.index() < traced.committedCommands() ? command.id() : order(command).id();
    }
    JsonNode id = passedOn(parent, requireNonNull(command.call()).id());
    return id != null && id.isString() ? id.stringValue() : null;
  }

  private @Nullable JsonNode sentInput(Trace.Command command, String name) {
    Trace.Command parent = command.parent();
    JsonNode sent =
        parent == null
            ? order(command).payload().get(name)
            : passedOn(parent, requireNonNull(command.call()).payload().get(name));
    return sent != null && type(command, name) instanceof FieldType.Decimal decimal
        ? atFullScale(decimal, sent)
        : sent;
  }

  private @Nullable JsonNode passedOn(Trace.Command parent, @Nullable Expression expression) {
    String source = expression == null ? "" : expression.source().strip();
    if (OWN_ID.matcher(source).matches()) {
      String id = sentId(parent);
      return id == null ? null : Values.write(id);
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
      return Values.write(Values.parse(type, sent));
    } catch (Values.Invalid notADecimal) {
      return sent;
    }
  }

  private Submission.Order order(Trace.Command command) {
    return traced.submission().commands().get(command.index());
  }
}
