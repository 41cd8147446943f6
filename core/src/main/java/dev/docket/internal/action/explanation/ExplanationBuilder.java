package dev.docket.internal.action.explanation;

import dev.docket.error.Problem;
import dev.docket.explanation.Explanation;
import dev.docket.explanation.Explanation.Check;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Builds the {@link Explanation} of a decision for one viewer. */
public final class ExplanationBuilder {
  private ExplanationBuilder() {}

  /** Explains a request that was executed. */
  public static Explanation build(TracedDecision traced, Viewer viewer) {
    return build(DisclosureFilter.of(traced, viewer), SummaryWriter.Tense.HAPPENED);
  }

  /** Explains a request that a fault or a time-out ended, so that there is no decision to trace. */
  public static Explanation ofFault(Problem fault) {
    return new Explanation(
        "The request could not be finished, which says nothing about whether it was allowed. "
            + fault.message(),
        List.of(),
        List.of());
  }

  static Explanation build(DisclosureFilter disclosure, SummaryWriter.Tense tense) {
    List<VisibleChanges.Write> writes = new VisibleChanges(disclosure).writes();
    return new Explanation(
        new SummaryWriter(disclosure, writes, tense).text(),
        disclosure.checks().stream().map(check -> visibleCheck(disclosure, check)).toList(),
        writes.stream().flatMap(write -> write.fields().stream()).toList());
  }

  /** Describes a check. The caller gives the parts that depend on who will see it. */
  public static Check check(
      Trace.CheckResult check, String expression, ObjectNode values, @Nullable String id) {
    InstanceKey instance = check.instance();
    return new Check(
        check.stage(),
        check.token(),
        expression,
        check.passed(),
        Values.of(values),
        check.command().index(),
        check.command().action(),
        instance == null ? null : instance.entity(),
        id);
  }

  private static Check visibleCheck(DisclosureFilter disclosure, Trace.CheckResult check) {
    InstanceKey instance = check.instance();
    return check(
        check,
        disclosure
            .traced()
            .action(check.command())
            .map(action -> disclosure.text(action, check.stage(), check.expression()))
            .orElse(check.expression()),
        disclosure.values(check),
        instance == null ? null : disclosure.id(check.command(), instance));
  }
}
