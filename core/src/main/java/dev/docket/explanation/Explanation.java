package dev.docket.explanation;

import dev.docket.blueprint.Field;
import dev.docket.blueprint.Values;
import dev.docket.decision.Stage;
import dev.docket.decision.Trace;
import dev.docket.error.Problem;
import dev.docket.json.ExactJson;
import dev.docket.state.InstanceKey;
import dev.docket.state.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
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
      @Nullable String id) {}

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
    return of(new Disclosure(traced, viewer), Summary.Mood.HAPPENED);
  }

  /** Explains a request that a fault or a time-out ended, so that there is no decision to trace. */
  public static Explanation ofFault(Problem fault) {
    return new Explanation(
        "The request could not be finished, which says nothing about whether it was allowed. "
            + fault.message(),
        List.of(),
        List.of());
  }

  static Explanation of(Disclosure disclosure, Summary.Mood mood) {
    TracedDecision traced = disclosure.traced();
    return new Explanation(
        new Summary(disclosure, mood).text(),
        traced.trace().findings().stream().map(finding -> check(disclosure, finding)).toList(),
        traced.committedWrites().stream()
            .flatMap(write -> changes(disclosure, write).stream())
            .toList());
  }

  private static Check check(Disclosure disclosure, Trace.Finding finding) {
    InstanceKey instance = finding.instance();
    return new Check(
        finding.stage(),
        finding.token(),
        finding.expression(),
        finding.passed(),
        disclosure.values(finding),
        finding.command().index(),
        finding.command().action(),
        instance == null ? null : instance.entity(),
        instance == null ? null : disclosure.id(finding.command(), instance));
  }

  private static List<Change> changes(Disclosure disclosure, Trace.Write write) {
    Row before = write.change().before();
    Row after = write.change().after();
    String entity = after.entity().name();
    String id = disclosure.id(write.command());
    List<Change> changes = new ArrayList<>();
    // The fields that a delete empties would tell a requester which of them held a value.
    if (!after.deleted() || disclosure.showsAll()) {
      for (Field field : after.entity().slots()) {
        Object was = before == null ? null : before.get(field);
        if (field.isStored() && !Objects.equals(was, after.get(field))) {
          changes.add(change(disclosure, entity, id, field.name(), was, after.get(field)));
        }
      }
    }
    if (after.deleted()) {
      changes.add(change(disclosure, entity, id, "id", after.id(), null));
    } else if (changes.isEmpty()) {
      changes.add(change(disclosure, entity, id, "id", null, after.id()));
    }
    return changes;
  }

  private static Change change(
      Disclosure disclosure,
      String entity,
      @Nullable String id,
      String field,
      @Nullable Object was,
      @Nullable Object is) {
    return new Change(
        entity,
        id,
        field,
        disclosure.stored(Values.write(was)),
        disclosure.stored(Values.write(is)));
  }
}
