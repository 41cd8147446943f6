package dev.docket.internal.action.explanation;

import static java.util.Objects.requireNonNull;

import dev.docket.decision.Stage;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.model.ActionDeclaration;
import dev.docket.internal.blueprint.model.Entity;
import dev.docket.internal.blueprint.model.InstanceKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Writes a decision's summary: a few sentences that use the program's own labels and messages. */
record SummaryWriter(
    DisclosureFilter disclosure, List<VisibleChanges.Write> writes, SummaryWriter.Tense tense) {
  private static final int MAX_LISTED = 3;
  private static final int MAX_CITED_LENGTH = 80;
  private static final Pattern FIELD_PATH =
      Pattern.compile("(self|before|input|config|ref)\\.([\\w.]+)");

  /** The verb forms to use. A record says what happened, and a plan says what would happen. */
  enum Tense {
    HAPPENED("asked for", "was", "were", "passed"),
    PLANNED("asks for", "would be", "would be", "passes");

    private final String asked;
    private final String was;
    private final String were;
    private final String passed;

    Tense(String asked, String was, String were, String passed) {
      this.asked = asked;
      this.was = was;
      this.were = were;
      this.passed = passed;
    }
  }

  String text() {
    TracedDecision traced = disclosure.traced();
    Problem error = traced.decision().error();
    String request = traced.actor().id() + " " + tense.asked + " " + request() + ". ";
    if (error == null) {
      return "%sEvery check %s, and %s%s."
          .formatted(request, tense.passed, outcome(), hiddenStepsClause());
    }
    return request + refusal() + ": " + sentence(error.message()) + citedValues();
  }

  private String request() {
    TracedDecision traced = disclosure.traced();
    int count = traced.submission().commands().size();
    if (count == 1 && !traced.trace().commands().isEmpty()) {
      return describe(traced.trace().commands().get(0));
    }
    return count + " commands";
  }

  private String outcome() {
    if (writes.isEmpty()) {
      return "nothing " + tense.was + " changed";
    }
    if (writes.size() > MAX_LISTED) {
      return writes.size() + " changes " + tense.were + " made";
    }
    List<String> clauses = writes.stream().map(this::describe).distinct().toList();
    int last = clauses.size() - 1;
    return last == 0
        ? clauses.get(0)
        : String.join(", ", clauses.subList(0, last)) + " and " + clauses.get(last);
  }

  private String hiddenStepsClause() {
    return disclosure.steps().stream().allMatch(PlanStep::committed)
        ? ""
        : ", apart from steps that depend on values which you cannot read";
  }

  private String refusal() {
    TracedDecision traced = disclosure.traced();
    Trace.Command command = traced.trace().failure().orElseThrow().command();
    String number = "command " + (command.index() + 1);
    String step =
        command.parent() == null ? describe(command) : "the follow-up " + describe(command);
    int done = traced.committedCommands();
    if (done > 0) {
      String first = done == 1 ? "The first " + tense.was : "The first " + done + " " + tense.were;
      return first + " carried out, but " + number + " " + tense.was + " refused at " + step;
    }
    if (traced.submission().commands().size() > 1) {
      return "None %1$s carried out, because %2$s %1$s refused at %3$s"
          .formatted(tense.was, number, step);
    }
    return "It " + tense.was + " refused" + (command.parent() == null ? "" : " at " + step);
  }

  /** Quotes the fields that the failed check read. Only an auditor gets them. */
  private String citedValues() {
    if (!disclosure.showsAll()) {
      return "";
    }
    Trace.CheckResult failure = disclosure.traced().trace().failure().orElseThrow();
    List<String> facts = new ArrayList<>();
    for (Map.Entry<String, JsonNode> value : disclosure.values(failure).properties()) {
      Matcher path = FIELD_PATH.matcher(value.getKey());
      if (path.matches() && value.getValue().isValueNode() && facts.size() < MAX_LISTED) {
        facts.add(fact(failure, path.group(1), path.group(2), value.getValue()));
      }
    }
    return facts.isEmpty() ? "" : " What decided it: " + String.join("; ", facts) + ".";
  }

  private String fact(Trace.CheckResult failure, String variable, String path, JsonNode value) {
    String name = words(path);
    String subject =
        switch (variable) {
          case "input" -> "the " + name + " given";
          case "config" -> "the setting " + name;
          case "ref" -> "the " + name + " of the instance named";
          default -> {
            InstanceKey instance = requireNonNull(failure.instance());
            String owner =
                instance(disclosure.traced().program().entity(instance.entity()), instance.id());
            yield "the " + (variable.equals("before") ? "earlier " : "") + name + " of " + owner;
          }
        };
    boolean written =
        variable.equals("self")
            && (failure.stage() == Stage.INVARIANTS || failure.stage() == Stage.UNIQUENESS);
    String verb =
        tense == Tense.PLANNED
            ? (written ? "would be" : "is")
            : (written ? "would have been" : "was");
    String text = value.isNull() ? "empty" : value.asString();
    return subject + " " + verb + " " + (text.length() > MAX_CITED_LENGTH ? "a long text" : text);
  }

  private String describe(Trace.Command command) {
    TracedDecision traced = disclosure.traced();
    ActionDeclaration action = traced.action(command).orElse(null);
    if (action == null) {
      return "an unknown action";
    }
    Entity entity = traced.program().entity(action.entity());
    return "“" + action.label() + "” on " + instance(entity, disclosure.id(command));
  }

  private String describe(VisibleChanges.Write write) {
    return instance(write.entity(), write.id()) + " " + tense.was + " " + write.verb();
  }

  private static String instance(Entity entity, @Nullable String id) {
    return id == null ? "one " + entity.label() : entity.label() + " " + id;
  }

  /** {@code owner.creditLimit} reads as "owner's credit limit". */
  private static String words(String path) {
    return path.replaceAll("(?<=[a-z0-9])(?=[A-Z])", " ")
        .replace(".", "'s ")
        .toLowerCase(Locale.ROOT);
  }

  private static String sentence(String message) {
    return message.endsWith(".") || message.endsWith("?") || message.endsWith("!")
        ? message
        : message + ".";
  }
}
