package dev.docket.explanation;

import dev.docket.decision.Stage;
import dev.docket.error.Problem;
import dev.docket.internal.action.decision.Trace;
import dev.docket.internal.action.explanation.DisclosureFilter;
import dev.docket.internal.action.explanation.SummaryWriter;
import dev.docket.internal.action.explanation.TracedDecision;
import dev.docket.internal.action.explanation.Viewer;
import dev.docket.internal.action.explanation.VisibleChanges;
import dev.docket.internal.blueprint.model.InstanceKey;
import dev.docket.internal.json.ExactJson;
import dev.docket.internal.json.Json;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Why a request came out as it did.
 *
 * @param summary for someone who has not read the program
 * @param checks in the order that they ran; if one failed it is the last
 * @param changes to stored fields, by committed units only
 */
public record Explanation(String summary, List<Check> checks, List<Change> changes) {

  /**
   * A check that ran.
   *
   * @param values what its sub-expressions were
   * @param command the index of the request's command that led to it
   * @param action that was running, which differs from that command's within a {@code then}
   */
  public record Check(
      Stage stage,
      String token,
      String expression,
      boolean passed,
      @ExactJson ObjectNode values,
      int command,
      String action,
      @Nullable String entity,
      @Nullable String id) {
    /** A finding, with the parts that differ by viewer. */
    public static Check of(
        Trace.CheckResult finding, String expression, ObjectNode values, @Nullable String id) {
      InstanceKey instance = finding.instance();
      return new Check(
          finding.stage(),
          finding.token(),
          expression,
          finding.passed(),
          values,
          finding.command().index(),
          finding.command().action(),
          instance == null ? null : instance.entity(),
          id);
    }

    /** With nothing that a requester might not know. */
    public Check outline() {
      return new Check(
          stage, token, stage.condition(), passed, Json.object(), command, action, entity, null);
    }
  }

  /**
   * One field's change. An absent value is a JSON null, and what the viewer may not see is left
   * out. A delete changes the field {@code id}, and so does a create that sets no other.
   */
  public record Change(
      String entity,
      @Nullable String id,
      String field,
      @ExactJson @Nullable JsonNode before,
      @ExactJson @Nullable JsonNode after) {}

  /** Explains a request that was executed. */
  public static Explanation of(TracedDecision traced, Viewer viewer) {
    return of(DisclosureFilter.of(traced, viewer), SummaryWriter.Tense.HAPPENED);
  }

  /** Explains a request that a fault or a time-out ended, so that there is no decision to trace. */
  public static Explanation ofFault(Problem fault) {
    return new Explanation(
        "The request could not be finished, which says nothing about whether it was allowed. "
            + fault.message(),
        List.of(),
        List.of());
  }

  static Explanation of(DisclosureFilter disclosure, SummaryWriter.Tense tense) {
    List<VisibleChanges.Write> writes = new VisibleChanges(disclosure).writes();
    return new Explanation(
        new SummaryWriter(disclosure, writes, tense).text(),
        disclosure.findings().stream().map(finding -> check(disclosure, finding)).toList(),
        writes.stream().flatMap(write -> write.fields().stream()).toList());
  }

  private static Check check(DisclosureFilter disclosure, Trace.CheckResult finding) {
    InstanceKey instance = finding.instance();
    return Check.of(
        finding,
        disclosure
            .traced()
            .action(finding.command())
            .map(action -> disclosure.text(action, finding.stage(), finding.expression()))
            .orElse(finding.expression()),
        disclosure.values(finding),
        instance == null ? null : disclosure.id(finding.command(), instance));
  }
}
