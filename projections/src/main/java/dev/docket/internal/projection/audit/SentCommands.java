package dev.docket.internal.projection.audit;

import static java.util.Objects.requireNonNull;

import dev.docket.action.RecordExplanation;
import dev.docket.internal.action.decision.Submission;
import dev.docket.internal.action.record.Attempt;
import dev.docket.internal.action.record.StoredRecord;
import dev.docket.internal.json.Json;
import dev.docket.value.Values;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Lists what a record's request asked for. A seed holds only what its requester sent, less what has
 * been erased, so the requester may see as much of it as an auditor.
 */
final class SentCommands {
  private SentCommands() {}

  /** An abridged attempt lacks commands that another attempt may have whole. */
  static List<RecordExplanation.Command> of(StoredRecord record) {
    Map<Integer, RecordExplanation.Command> byIndex = new TreeMap<>();
    for (Attempt attempt : record.attempts()) {
      List<Submission.Command> commands = attempt.seed().request().commands();
      for (int place = 0; place < commands.size(); place++) {
        boolean abridged = attempt.journal().abridged() != null && place == commands.size() - 1;
        int index = abridged ? refusedIndex(attempt) : place;
        byIndex.merge(
            index,
            describe(index, commands.get(place), abridged),
            (earlier, later) -> earlier.abridged() ? later : earlier);
      }
    }
    return List.copyOf(byIndex.values());
  }

  private static int refusedIndex(Attempt attempt) {
    return requireNonNull(attempt.journal().error())
        .command()
        .orElse(attempt.seed().request().first());
  }

  private static RecordExplanation.Command describe(
      int index, Submission.Command sent, boolean abridged) {
    return new RecordExplanation.Command(
        index,
        sent.action(),
        sent.id(),
        sent.ifVersion(),
        Values.of((ObjectNode) withDecimalsAsText(sent.payload())),
        List.copyOf(sent.evidence().keySet()),
        abridged);
  }

  /** A caller may send a decimal as a number, whose digits a reader's double would not keep. */
  private static JsonNode withDecimalsAsText(JsonNode value) {
    if (value.isObject()) {
      ObjectNode copy = Json.object();
      value.forEachEntry((name, member) -> copy.set(name, withDecimalsAsText(member)));
      return copy;
    }
    if (value.isArray()) {
      return Json.array()
          .addAll(value.valueStream().map(SentCommands::withDecimalsAsText).toList());
    }
    boolean isDecimal = value.isFloatingPointNumber() || value.isBigInteger();
    return isDecimal ? Json.NODES.stringNode(value.asString()) : value;
  }
}
